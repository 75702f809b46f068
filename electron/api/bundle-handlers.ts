import type { bundleMethods } from '../../shared/methods/bundles.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function bundleHandlers(_core: Core, _desktop: Desktop): Pick<Handlers, keyof typeof bundleMethods> {
  const pending = (): never => {
    throw new Error('Importing is not built yet.');
  };
  return {
    'bundles.open': pending,
    'bundles.refresh': pending,
    'bundles.review': pending,
    'bundles.readCode': pending,
    'bundles.apply': pending,
    'bundles.discard': pending,
    'bundles.undo': pending,
    'bundles.removal': pending,
    'bundles.remove': pending,
  };
}
