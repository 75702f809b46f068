import type { usageMethods } from '../../shared/methods/usage.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function usageHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof usageMethods> {
  return {};
}
