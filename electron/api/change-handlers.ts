import type { changeMethods } from '../../shared/methods/changes.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function changeHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof changeMethods> {
  return {};
}
