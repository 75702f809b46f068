import type { bridgeMethods } from '../../shared/methods/bridges.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function bridgeHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof bridgeMethods> {
  return {};
}
