import type { exportMethods } from '../../shared/methods/exports.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function exportHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof exportMethods> {
  return {};
}
