import type { bundleMethods } from '../../shared/methods/bundles.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function bundleHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof bundleMethods> {
  return {};
}
