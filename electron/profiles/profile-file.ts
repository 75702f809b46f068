import { parse, patch } from '@decimalturn/toml-patch';
import { z } from 'zod';
import { messageOf, PierError, type Place } from '../../shared/problem.ts';
import { modelSchema, type ProfileDraft, permissionsSchema, secondsSchema } from '../../shared/profile.ts';
import { FORMAT, refuseNewerFormat } from '../home/files.ts';
import { validate } from '../platform/validate.ts';

const TOOLS = ['read', 'bash', 'edit', 'write', 'grep', 'find', 'ls'];

export const profileSchema = z.object({
  pi: z.string().min(1).optional(),
  model: modelSchema,
  cwd: z.string().min(1).optional(),
  permissions: permissionsSchema.default('ask'),
  tools: z.array(z.enum(TOOLS)).default(TOOLS),
  gateways: z.array(z.string()).optional(),
  pass_env: z.array(z.string()).default([]),
  timeout_seconds: secondsSchema.optional(),
  grace_seconds: secondsSchema.default(5),
});

export type Profile = z.output<typeof profileSchema> & { name: string; unknownFields?: string[] };

function parseToml(path: string, text: string, place: Place): Record<string, unknown> {
  let document: Record<string, unknown>;
  try {
    document = parse(text);
  } catch (error) {
    const { line } = error as { line?: number };
    const fault = messageOf(error).trim().split('\n').at(-1);
    throw new PierError({
      code: 'invalid',
      message: `${path}${line ? `, line ${line}` : ''}: ${fault}`,
      hint: 'Correct it in that file.',
      place,
    });
  }
  refuseNewerFormat(path, document.format);
  return document;
}

export function parseProfile(name: string, path: string, text: string): Profile {
  const place = { section: 'profiles', id: name } as const;
  const document = parseToml(path, text, place);
  const unknownFields = Object.keys(document).filter((field) => field !== 'format' && !(field in profileSchema.shape));
  return { name, unknownFields, ...validate(profileSchema, document, { path, place }) };
}

/** The file with the draft's fields set, and its comments and other fields as they were. */
export function writeProfile(path: string, text: string | undefined, { name, ...fields }: ProfileDraft): string {
  const current = text ?? `format = ${FORMAT}\n`;
  const document = { ...parseToml(path, current, { section: 'profiles', id: name }), cwd: undefined, ...fields };
  if (document.pass_env?.length === 0) document.pass_env = undefined;
  return patch(current, Object.fromEntries(Object.entries(document).filter(([, value]) => value !== undefined)));
}
