import type { gatewayMethods } from '../../shared/methods/gateways.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function gatewayHandlers({ gatewayDesk }: Core): Pick<Handlers, keyof typeof gatewayMethods> {
  return {
    'gateways.save': async (draft) => gatewayDesk.view(await gatewayDesk.editor.save(draft)),
  };
}
