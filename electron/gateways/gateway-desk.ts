import type { GatewayView } from '../../shared/gateway.ts';
import { Catalogue } from './catalogue.ts';
import { Discoverer } from './discovery/discoverer.ts';
import { GatewayEditor } from './gateway-editor.ts';
import type { GatewayParts } from './gateway-parts.ts';
import { GatewayReferences } from './gateway-references.ts';
import type { Gateway } from './gateway-store.ts';
import { viewGateway } from './gateway-view.ts';
import { ShellKeys } from './shell-keys.ts';

/** All that the manager does with gateways, wired together. */
export interface GatewayDesk {
  catalogue: Catalogue;
  editor: GatewayEditor;
  discoverer: Discoverer;
  references: GatewayReferences;
  shellKeys: ShellKeys;
  view(gateway: Gateway): GatewayView;
}

export function createGatewayDesk(parts: GatewayParts): GatewayDesk {
  const catalogue = new Catalogue(parts.resources.catalogue);
  const editor = new GatewayEditor(parts, catalogue);
  const references = new GatewayReferences(parts);
  return {
    catalogue,
    editor,
    discoverer: new Discoverer(parts, catalogue, editor),
    references,
    shellKeys: new ShellKeys(parts, catalogue, editor),
    view: (gateway) => viewGateway(gateway, parts.keychain, references.unagreed(gateway)),
  };
}
