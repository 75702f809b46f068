import type { installMethods } from '../../shared/methods/installs.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function installHandlers(_core: Core): Pick<Handlers, keyof typeof installMethods> {
  return {};
}
