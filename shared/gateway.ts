import { z } from 'zod';
import { API_KINDS } from './models.ts';
import { nameSchema } from './name.ts';
import type { Problem } from './problem.ts';
import type { ThinkingLevel } from './thinking.ts';

export const baseUrlSchema = z
  .url({
    protocol: /^https?$/,
    abort: true,
    error: ({ input }) => (input ? 'must be a web address that starts with https:// or http://' : 'is required'),
  })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user name or password; give the key separately')
  .refine((url) => !/[?#]/.test(url), 'must not hold a query or a fragment; give the key separately');

const headerValueSchema = z
  .string()
  .trim()
  .min(1, 'is empty')
  .max(16_384, 'is longer than 16,384 characters')
  .regex(/^[ -~]*$/, 'holds a line break or a character that cannot be sent in a header');

export const gatewayDraftSchema = z.object({
  id: nameSchema,
  // pi appends these itself, but they are part of the URL that most gateways' pages show.
  baseUrl: z
    .string()
    .trim()
    .overwrite((url) => url.replace(/\/(chat\/completions|responses|v1\/messages)\/?$/, ''))
    .pipe(baseUrlSchema),
  /** Left out, a new gateway gets the default kind and a stored one keeps its own. */
  api: z.enum(API_KINDS).optional(),
  models: z.array(z.string().trim().min(1, 'must not be empty')).min(1, 'must list at least one model'),
  /** Left out, the stored key stays; `null` removes it. */
  key: headerValueSchema.nullable().optional(),
  /** Left out, the stored headers stay. A secret header with no value keeps its stored one. */
  headers: z
    .array(
      z.object({
        name: z
          .string()
          .trim()
          .regex(/^[\w!#%&'*+.^`|~-]+$/, 'must be a header name, such as X-Team'),
        value: headerValueSchema.optional(),
        secret: z.boolean(),
      }),
    )
    .optional(),
});

export type GatewayDraft = z.infer<typeof gatewayDraftSchema>;

/**
 * `memory` is a key that is lost when Pier quits, and `file` one that was written into the gateway's file by hand.
 * With `pi`, the credentials are pi's own: a sign-in, or those of a cloud's SDK.
 */
export type KeyPlace = 'keychain' | 'memory' | 'file' | 'pi' | 'none';

/** What windows and the CLI know of a gateway. It never holds a secret. */
export interface GatewayView {
  id: string;
  path: string;
  baseUrl: string;
  api: string;
  models: { id: string; name?: string; thinking: ThinkingLevel[] }[];
  key: KeyPlace;
  /** A secret header comes without its value. */
  headers: { name: string; value?: string; secret: boolean }[];
  problems: Problem[];
}
