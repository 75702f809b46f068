import type { Home } from '../home/home.ts';
import type { Trash } from '../home/trash.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import type { Resources } from '../platform/resources.ts';
import type { Keychain } from '../secrets/keychain.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SendUpstream } from '../secrets/upstream.ts';
import type { GatewayStore } from './gateway-store.ts';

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
