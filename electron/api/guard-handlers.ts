import type { guardMethods } from '../../shared/methods/guards.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function guardHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof guardMethods> {
  return {};
}
