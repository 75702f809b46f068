import type { GatewayView } from '../../shared/gateway.ts';
import type { Home } from '../home/home.ts';
import type { Trash } from '../home/trash.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import type { Resources } from '../platform/resources.ts';
import type { Keychain } from '../secrets/keychain.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SendUpstream } from '../secrets/upstream.ts';
import { GatewayEditor } from './gateway-editor.ts';
import type { Gateway, GatewayStore } from './gateway-store.ts';
import { viewGateway } from './gateway-view.ts';

export interface GatewayParts {
  home: Home;
  resources: Resources;
  gateways: GatewayStore;
  keychain: Keychain;
  secrets: Secrets;
  environment: UserEnvironment;
  trash: Trash;
  send: SendUpstream;
}

/** All that the manager does with gateways, wired together. */
export interface GatewayDesk {
  editor: GatewayEditor;
  view(gateway: Gateway): GatewayView;
}

export function createGatewayDesk({ home, gateways, keychain }: GatewayParts): GatewayDesk {
  return { editor: new GatewayEditor(home, gateways, keychain), view: (gateway) => viewGateway(gateway, keychain) };
}
