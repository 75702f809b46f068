import type { scheduleMethods } from '../../shared/methods/schedules.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function scheduleHandlers(_core: Core): Pick<Handlers, keyof typeof scheduleMethods> {
  return {};
}
