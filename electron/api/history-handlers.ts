import type { historyMethods } from '../../shared/methods/history.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function historyHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof historyMethods> {
  return {};
}
