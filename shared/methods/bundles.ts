import { z } from 'zod';
import {
  type BundleRemoval,
  type BundleReview,
  type DownloadProgress,
  type ImportResult,
  MAX_BUNDLE_BYTES,
} from '../bundle.ts';
import { headerValueSchema } from '../gateway.ts';
import { nameSchema } from '../name.ts';
import type { ReviewedFile } from '../trust.ts';
import { method, nothing } from './method.ts';

const tooLarge = `is larger than ${MAX_BUNDLE_BYTES / 2 ** 20} MB`;

/** A token, which is sent as a bearer token; `user:password`; or a whole Authorization value such as `Token abc`. */
const credential = headerValueSchema.optional();

const sourceSchema = z.union([
  /** Absolute: a file or a folder. */
  z.object({ path: z.string().min(1) }),
  /** Pasted: JSON or a cc-switch link. */
  z.object({ text: z.string().max(MAX_BUNDLE_BYTES, tooLarge) }),
  /** The bytes of a file that has no path. */
  z.object({
    base64: z.string().max(Math.ceil(MAX_BUNDLE_BYTES / 3) * 4, tooLarge),
    name: z.string().max(255).optional(),
  }),
  z.object({ url: z.string().trim().max(16_384), credential }),
]);

export type ImportSource = z.output<typeof sourceSchema>;

const review = z.object({ review: z.string() });
const bundle = z.object({ bundle: nameSchema });

/** An existing profile to import into, or the name of a new one. Left out, Pier proposes one. */
const profile = nameSchema.optional();

export const bundleMethods = {
  /**
   * Reads a source and opens its review. A download sends its progress, and stops when the call is cancelled. A problem
   * whose `field` is `credential` asks for one, and one whose `field` is `url` is about the address.
   */
  'bundles.open': method<BundleReview, DownloadProgress>()('anyone', z.object({ source: sourceSchema, profile })),
  /** As `bundles.open`, from a bundle's own path or URL. A credential replaces the stored one once it is applied. */
  'bundles.refresh': method<BundleReview, DownloadProgress>()('anyone', bundle.extend({ credential })),
  /** The same review for another profile. The ids of its secrets and its code stay the same. */
  'bundles.review': method<BundleReview>()('anyone', review.extend({ profile })),
  /** With credentials masked, and as a diff where a file has changed since it was agreed to. */
  'bundles.readCode': method<ReviewedFile[]>()('anyone', review.extend({ piece: z.string() })),
  /** All or nothing. It closes the review. After a `conflict`, call `bundles.review` and show that. */
  'bundles.apply': method<ImportResult>()(
    'anyone',
    review.extend({
      /** The `profile` and `revision` of the review as it was shown. */
      profile: nameSchema,
      revision: z.string(),
      /** The ids of the pieces that are ticked. */
      code: z.array(z.string()).default([]),
      /** The ids of the secrets whose variable may be sent. */
      variables: z.array(z.string()).default([]),
      /** What was typed, by a secret's id. It outranks a tick. */
      keys: z.record(z.string(), headerValueSchema).default({}),
      /** The tools that `readOnlyServers` mark as read-only run unasked. */
      allowReadOnly: z.boolean().default(false),
    }),
  ),
  /** Forgets a review, and the keys that it holds in memory. */
  'bundles.discard': method()('anyone', review),
  /** Undoes the latest import. A window has `trash.restore` for any of them. */
  'bundles.undo': method<{ bundle: string }>()('anyone', nothing),
  /** What `bundles.remove` would take away. */
  'bundles.removal': method<BundleRemoval>()('windows', bundle),
  /** `trash.restore` undoes it. */
  'bundles.remove': method<BundleRemoval & { token: string }>()('windows', bundle),
};
