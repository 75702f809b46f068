import { z } from 'zod';
import { baseUrlSchema, withoutEndpoint, withScheme } from './gateway-url.ts';
import { API_KINDS, type ApiKind, type ModelFacts } from './models.ts';
import { headerNameSchema, nameSchema } from './name.ts';
import type { Problem } from './problem.ts';
import { type ThinkingLevel, thinkingLevelsOf } from './thinking.ts';

export const headerValueSchema = z
  .string()
  .trim()
  .min(1, 'is empty')
  .max(16_384, 'is longer than 16,384 characters')
  .regex(/^[ -~]*$/, 'holds a line break or a character that cannot be sent in a header');

const KEY_TEXTS = {
  // Copied from a header, it has the word that Pier adds itself.
  paste: headerValueSchema.overwrite((key) => key.replace(/^Bearer +/i, '')),
  variable: z
    .string()
    .trim()
    .overwrite((name) => name.replace(/^\$/, ''))
    .regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, such as WORK_API_KEY'),
  command: z.string().trim().min(1, 'is empty'),
};

/** A fault in its text is named as the key's, since the user sees one field. */
const keyEntrySchema = z
  .object({ from: z.enum(['paste', 'variable', 'command']), text: z.string() })
  .transform(({ from, text }, context) => {
    const { data = '', error } = KEY_TEXTS[from].safeParse(text);
    if (error) context.addIssue({ code: 'custom', message: error.issues[0]?.message });
    return { from, text: data };
  });

/** A key as the user gives it. */
export type KeyEntry = z.infer<typeof keyEntrySchema>;

/** A secret header with no value keeps its stored one. */
export const headerRowsSchema = z.array(
  z.object({
    name: headerNameSchema,
    value: headerValueSchema.optional(),
    secret: z.boolean(),
  }),
);

export type HeaderRow = z.infer<typeof headerRowsSchema>[number];

const modelIdSchema = z.string().trim().min(1, 'must not be empty');

/** What it takes to ask a gateway for its models. */
export const endpointSchema = z.object({
  preset: z.string().optional(),
  baseUrl: z.string().overwrite(withScheme).pipe(baseUrlSchema),
  /** Left out, it is worked out. */
  api: z.enum(API_KINDS).optional(),
  key: keyEntrySchema.optional(),
  headers: headerRowsSchema.optional(),
});

export type Endpoint = z.infer<typeof endpointSchema>;

/** Of a stored gateway, whatever is left out stays. */
export const gatewayDraftSchema = endpointSchema.extend({
  id: nameSchema,
  baseUrl: z.string().trim().overwrite(withoutEndpoint).pipe(baseUrlSchema),
  authHeader: z.boolean().optional(),
  /** Those to add. An id alone is filled in from pi's catalogue. */
  models: z
    .array(
      z.preprocess(
        (model: string | ModelFacts) => (typeof model === 'string' ? { id: model } : model),
        z.looseObject({ id: modelIdSchema }),
      ),
    )
    .default([]),
  /** `null` removes it. */
  key: keyEntrySchema.nullable().optional(),
});

/**
 * `memory` is a key that goes when Pier quits, `lost` one that cannot be had from the keychain, and `file` one that was
 * written into the gateway's file by hand. With `pi`, the credentials are pi's own: a sign-in, or those of a cloud's SDK.
 */
export type KeyPlace = 'keychain' | 'memory' | 'lost' | 'file' | 'variable' | 'command' | 'pi' | 'none';

/** A row of the models table. A model's other fields are fetched when it is opened. */
export interface ModelRow {
  id: string;
  name?: string;
  thinking: ThinkingLevel[];
  contextWindow?: number;
  price?: [input: number, output: number];
  seesImages?: true;
}

export function modelRow(model: ModelFacts): ModelRow {
  const { id, name, contextWindow, cost, input } = model;
  return {
    id,
    name,
    thinking: thinkingLevelsOf(model),
    contextWindow,
    price: cost && [cost.input, cost.output],
    seesImages: input?.includes('image') || undefined,
  };
}

/** What windows and the CLI know of a gateway. It never holds a secret. */
export interface GatewayView {
  id: string;
  /** What the user calls it, beside its id. */
  name?: string;
  path: string;
  /** Changes with its file, so that what was fetched on demand can be fetched again. */
  revision?: string;
  baseUrl: string;
  api: string;
  models: ModelRow[];
  key: KeyPlace;
  headers: HeaderRow[];
  problems: Problem[];
}

/** A key or a header that comes from a variable or a command. */
export interface ReferenceView {
  /** Missing for the key. */
  header?: string;
  origin: string;
  variables: string[];
  command?: string;
  /** While it awaits the user's agreement: names exactly what is shown, so that nothing else can be agreed to. */
  fingerprint?: string;
  problem?: Problem;
}

export interface Preset {
  /** For one of pi's providers, pi's id. */
  id: string;
  name: string;
  kind: 'provider' | 'server';
  /** Missing where no key will do. Parts in braces are for the user to fill in. */
  endpoint?: { baseUrl: string; api: ApiKind };
  /** What to call the gateway. */
  gatewayName: string;
  keyVariables: string[];
  /** The name of its sign-in. */
  signIn?: string;
  /** It takes the credentials of a cloud's SDK. */
  ambient?: boolean;
  /** The model that pi would choose. */
  defaultModel?: string;
}

/** What an endpoint turned out to be, ready to be saved. */
export interface Discovery {
  /** A free name for it. */
  id: string;
  preset?: string;
  baseUrl: string;
  api: ApiKind;
  authHeader?: boolean;
  models: ModelFacts[];
  /** The one for a first profile. */
  defaultModel: string;
  /** Why the list may not be whole. */
  note?: string;
}

export interface Refresh {
  added: number;
  /** Stored models that the gateway no longer lists. They are kept. */
  unlisted: string[];
  note?: string;
}

export interface ShellKey {
  preset: string;
  name: string;
  variable: string;
  host: string;
}

export interface LocalServer {
  name: string;
  baseUrl: string;
  /** With neither, nothing answers there. */
  found?: Discovery;
  problem?: Problem;
}
