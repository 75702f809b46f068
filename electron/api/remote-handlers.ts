import type { remoteMethods } from '../../shared/methods/remotes.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function remoteHandlers(_core: Core): Pick<Handlers, keyof typeof remoteMethods> {
  return {};
}
