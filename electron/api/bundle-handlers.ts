import type { bundleMethods } from '../../shared/methods/bundles.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function bundleHandlers({ bundles }: Core): Pick<Handlers, keyof typeof bundleMethods> {
  return {
    'bundles.open': ({ source, profile }, { cancelled, update }) =>
      bundles.open(source, profile, { signal: cancelled, onProgress: update }),
    'bundles.refresh': ({ bundle, credential }, { cancelled, update }) =>
      bundles.refresh(bundle, credential, { signal: cancelled, onProgress: update }),
    'bundles.review': ({ review, profile }) => bundles.review(review, profile),
    'bundles.readCode': ({ review, piece }, { cancelled }) => bundles.readCode(review, piece, cancelled),
    'bundles.apply': (input, { cancelled }) => bundles.apply(input, cancelled),
    'bundles.discard': ({ review }) => bundles.discard(review),
    'bundles.undo': () => bundles.undoLatest(),
    'bundles.removal': ({ bundle }) => bundles.removal(bundle),
    'bundles.remove': ({ bundle }) => bundles.remove(bundle),
  };
}
