import type { taskMethods } from '../../shared/methods/tasks.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function taskHandlers(_core: Core, _desktop?: Desktop): Pick<Handlers, keyof typeof taskMethods> {
  return {};
}
