import type { proposalMethods } from '../../shared/methods/proposals.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function proposalHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof proposalMethods> {
  return {};
}
