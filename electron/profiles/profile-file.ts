import { z } from 'zod';
import { GUARDED_TOOLS } from '../../shared/guard-defaults.ts';
import type { Problem } from '../../shared/problem.ts';
import {
  bridgeNeedsUrl,
  profileFields as fields,
  needsUrlOrCommand,
  serverFields,
  serverNameSchema,
  TOOLS,
  variableNameSchema,
} from '../../shared/profile.ts';
import { parseRules } from '../../shared/rules.ts';
import { fieldName, validate } from '../platform/validate.ts';
import { storedHeadersSchema, storedValueSchema } from './entries.ts';
import { type HttpTool, readHttpTools } from './http-tool-tables.ts';
import { sortArguments } from './pi-arguments.ts';
import { lineOf, parseToml, type TomlTable } from './toml.ts';

const variables = z.record(variableNameSchema, storedValueSchema).default({});

/** Any other field of a server in pi's mcp.json, such as `oauth`, rides along. */
const serverSchema = z
  .looseObject({ ...serverFields, headers: storedHeadersSchema, env: variables })
  .check(needsUrlOrCommand, bridgeNeedsUrl);

export const profileSchema = z.object({
  pi: fields.pi.optional(),
  model: z.union([z.literal(''), fields.model], 'must be written as gateway/model').default(''),
  thinking: fields.thinking.optional(),
  thinking_levels: fields.thinking_levels.default({}),
  cycle_models: fields.cycle_models.default([]),
  fallback_models: fields.fallback_models.default([]),
  cwd: fields.cwd.optional(),
  permissions: fields.permissions.default('ask'),
  allow: fields.allow.default([]),
  history: fields.history.default(true),
  tools: fields.tools.default([...TOOLS]),
  gateways: fields.gateways.optional(),
  follow_pi: fields.follow_pi.default(false),
  logins: fields.logins.default('shared'),
  extensions: fields.extensions.default([]),
  skills: fields.skills.default([]),
  prompts: fields.prompts.default([]),
  packages: fields.packages.default([]),
  pass_env: fields.pass_env.default([]),
  args: fields.args.default([]),
  timeout_seconds: fields.timeout_seconds.optional(),
  grace_seconds: fields.grace_seconds.default(5),
  budget: fields.budget.optional(),
  ssh: fields.ssh.optional(),
  guard: fields.guard.optional(),
  sandbox: fields.sandbox.optional(),
  rotation: fields.rotation.optional(),
  actions: fields.actions.default([]),
  receipt_tools: fields.receipt_tools.default([]),
  env: variables,
  mcp: z.record(serverNameSchema, serverSchema).default({}),
  http_tools: z
    .record(z.string(), z.unknown())
    .default({})
    .transform((tables): Record<string, HttpTool> => readHttpTools(tables).tools),
});

export type Server = z.output<typeof serverSchema>;

export type Profile = z.output<typeof profileSchema> & {
  name: string;
  /** What is wrong in its file without stopping it. */
  flaws?: Problem[];
};

export function parseProfile(name: string, path: string, text: string): Profile {
  const place = { section: 'profiles', id: name } as const;
  const document = parseToml(path, text, place);
  const locate = (field: readonly PropertyKey[]): string => {
    const line = lineOf(text, field);
    return line ? ` (line ${line})` : '';
  };
  const profile = validate(profileSchema, document, { path, place, locate });
  if (profile.guard && document.tools === undefined) profile.tools = [...GUARDED_TOOLS];

  const flaw = (field: string, fault: string, hint: string, ...within: PropertyKey[]): Problem => ({
    code: 'invalid',
    message: `${path}: ${fault}.`,
    hint: `${hint}${locate([field, ...within])}.`,
  });
  const unknown = Object.keys(document).filter((field) => field !== 'format' && !(field in profileSchema.shape));
  const flaws = [
    ...unknown.map((field) => flaw(field, `Pier does not know the field “${field}”`, 'It is kept, but has no effect')),
    ...parseRules(profile.allow).mistakes.map((fault) => flaw('allow', fault, 'It allows nothing')),
    ...sortArguments(profile.args, 'profile').refused.map((fault) => flaw('args', fault, 'It is left out')),
    ...readHttpTools((document.http_tools ?? {}) as TomlTable).faults.map(({ tool, path, message }) => {
      const fault = `“${fieldName(['http_tools', tool, ...path])}” ${message}`;
      return flaw('http_tools', fault, 'The tool is left out until that is corrected', tool, ...path);
    }),
  ];
  return { name, flaws, ...profile };
}
