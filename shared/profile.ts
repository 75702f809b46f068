import { z } from 'zod';
import { budgetSchema } from './budget.ts';
import { guardSchema } from './guard.ts';
import { checkApplyUrl, httpToolFields } from './http-tools.ts';
import { headerNameSchema, namedOnce, nameSchema } from './name.ts';
import { PERMISSION_MODES } from './permissions.ts';
import type { Problem } from './problem.ts';
import { remoteSchema } from './remote.ts';
import { rotationSchema } from './rotation.ts';
import { sandboxSchema } from './sandbox.ts';
import { actionsSchema } from './tasks.ts';
import { THINKING_LEVELS } from './thinking.ts';

export const TOOLS = ['read', 'bash', 'edit', 'write', 'grep', 'find', 'ls'] as const;
const MCP_EXPOSURES = ['direct', 'deferred', 'codemode'] as const;

export const modelSchema = z.string().regex(/^[^/]+\/.+$/, 'must be written as gateway/model');
export const permissionsSchema = z.enum(PERMISSION_MODES, `must be one of ${PERMISSION_MODES.join(', ')}`);

/** Timers overflow past 24 days. */
export const secondsSchema = z.number().positive('must be more than 0').max(2_000_000, 'must be at most 2,000,000');

/** No program can be given a NUL. */
const text = z.string().regex(/^[^\0]*$/, 'holds a NUL character');
const line = text.trim().min(1);

export const variableNameSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z_]\w*$/, 'must be a variable’s name, such as API_URL')
  .refine(
    (name) => !/^(PIER_|PI_CODING_AGENT|PI_PACKAGE_DIR$|ELECTRON_)/i.test(name),
    'is one that Pier sets or needs unset',
  );
export const serverNameSchema = z
  .string()
  .trim()
  .regex(/^[\w-]{1,40}$/, 'must be up to 40 letters, digits, dashes and underscores');

/** pi takes dashes and underscores in a server's name for the same. */
export const serverKey = (name: string): string => name.replaceAll('-', '_');

/** What a profile's file and a window's form have in common, without defaults. */
export const profileFields = {
  pi: line,
  model: modelSchema,
  thinking: z.enum(THINKING_LEVELS),
  /** By model, where `thinking` is not set. */
  thinking_levels: z.record(modelSchema, z.enum(THINKING_LEVELS)),
  cycle_models: z.array(modelSchema),
  fallback_models: z.array(modelSchema),
  cwd: line,
  permissions: permissionsSchema,
  allow: z.array(line),
  history: z.boolean(),
  tools: z.array(z.enum(TOOLS)),
  gateways: z.array(z.string()),
  follow_pi: z.boolean(),
  logins: z.enum(['shared', 'own']),
  extensions: z.array(line),
  skills: z.array(line),
  prompts: z.array(line),
  packages: z.array(line),
  pass_env: z.array(z.string()),
  args: z.array(text),
  timeout_seconds: secondsSchema,
  grace_seconds: secondsSchema,
  budget: budgetSchema,
  ssh: remoteSchema,
  guard: guardSchema,
  sandbox: sandboxSchema,
  rotation: rotationSchema,
  actions: actionsSchema,
  /** Any tools, an extension's too, whose successful calls are receipts. */
  receipt_tools: z.array(line),
};

export const serverFields = {
  url: z
    .url({ protocol: /^https?$/, abort: true, error: 'must be a web address that starts with https:// or http://' })
    .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold a password; use a secret header')
    .optional(),
  command: line.optional(),
  args: z.array(text).default([]),
  cwd: line.optional(),
  /** Of one request, in seconds. */
  timeout: secondsSchema.optional(),
  enabled: z.boolean().default(true),
  exposure: z.enum(MCP_EXPOSURES).default('direct'),
  /** Pier is the server's client, in place of pi. */
  bridge: z.boolean().default(false),
  /** The tools that the server marks as read-only run unasked. */
  allow_read_only: z.boolean().default(false),
};

export const needsUrlOrCommand = z.refine<{ url?: string; command?: string }>(
  ({ url, command }) => (url === undefined) !== (command === undefined),
  'must have either a URL or a command',
);

/** Whether pi itself is the client of any of these servers. */
export function hasUnbridged(servers: { bridge: boolean }[]): boolean {
  return servers.some(({ bridge }) => !bridge);
}

export const bridgeNeedsUrl = z.refine<{ url?: string; bridge: boolean }>(
  ({ url, bridge }) => !bridge || url !== undefined,
  {
    path: ['bridge'],
    error: 'needs a URL, since a server that is a command can only be started by pi',
  },
);

/** Variables or headers. A secret one comes without its value, and keeps the stored one unless it is given another. */
function entries(name: z.ZodString): z.ZodType<Entry[], Entry[]> {
  return z.array(z.object({ name, value: text.optional(), secret: z.boolean() })).check(namedOnce());
}

export interface Entry {
  name: string;
  value?: string;
  secret: boolean;
}

export const serverDraftSchema = z
  .object({
    name: serverNameSchema,
    ...serverFields,
    headers: entries(headerNameSchema).default([]),
    env: entries(variableNameSchema).default([]),
  })
  .check(needsUrlOrCommand, bridgeNeedsUrl);

export type ServerDraft = z.output<typeof serverDraftSchema>;

export const httpToolDraftSchema = z
  .object({ ...httpToolFields, headers: entries(headerNameSchema).default([]) })
  .check(checkApplyUrl);

export type HttpToolDraft = z.output<typeof httpToolDraftSchema>;

const instructions = z.string().max(1_000_000, 'is longer than 1,000,000 characters');

const editable = {
  ...profileFields,
  env: entries(variableNameSchema),
  mcp: z.array(serverDraftSchema).check(namedOnce(serverKey)),
  http_tools: z.array(httpToolDraftSchema).check(namedOnce()),
  /** Added to pi's prompt. */
  instructions,
  /** In place of pi's prompt. */
  base_prompt: instructions,
};

type Editable = z.output<z.ZodObject<typeof editable>>;

/** A field that is left out stays as it is stored, and `null` takes it back to its default. */
export const profileDraftSchema = z.object({
  name: nameSchema,
  ...(Object.fromEntries(Object.entries(editable).map(([field, schema]) => [field, schema.nullish()])) as {
    [Field in keyof typeof editable]: z.ZodOptional<z.ZodNullable<(typeof editable)[Field]>>;
  }),
});

export type ProfileDraft = z.output<typeof profileDraftSchema>;

type Unset =
  'pi' | 'thinking' | 'cwd' | 'gateways' | 'timeout_seconds' | 'budget' | 'ssh' | 'guard' | 'sandbox' | 'rotation';

/** What windows and the CLI know of a profile. It never holds a secret. */
export interface ProfileView extends Omit<Editable, Unset>, Partial<Pick<Editable, Unset>> {
  name: string;
  /** Its profile.toml. The built-in Tour has none. */
  path?: string;
  /** If not, the first problem says why, and the other fields are only defaults. */
  isReadable: boolean;
  /** The models of the gateways that it may use. */
  models: string[];
  /** Those that a conversation can switch to. A guard narrows them to the gateways of the profile's own models. */
  runnableModels: string[];
  problems: Problem[];
}
