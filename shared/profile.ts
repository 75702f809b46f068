import { z } from 'zod';
import { nameSchema } from './name.ts';
import { PERMISSION_MODES, type PermissionMode } from './permissions.ts';
import type { Problem } from './problem.ts';

export const modelSchema = z.string().regex(/^[^/]+\/.+$/, 'must be written as gateway/model');
export const permissionsSchema = z.enum(PERMISSION_MODES, `must be one of ${PERMISSION_MODES.join(', ')}`);

/** Timers overflow past 24 days. */
export const secondsSchema = z.number().positive('must be more than 0').max(2_000_000, 'must be at most 2,000,000');

export const profileDraftSchema = z.object({
  name: nameSchema,
  pi: z.string().min(1).optional(),
  model: modelSchema,
  cwd: z.string().trim().min(1).optional(),
  permissions: permissionsSchema.default('ask'),
  pass_env: z.array(z.string()).optional(),
});

export type ProfileDraft = z.infer<typeof profileDraftSchema>;

export interface ProfileView {
  name: string;
  /** Its profile.toml. The built-in Tour has none. */
  path?: string;
  /** The install that it is pinned to. */
  pi?: string;
  model: string;
  cwd?: string;
  permissions: PermissionMode;
  /** The models of the gateways that it may use. */
  models: string[];
  pass_env: string[];
  problems: Problem[];
}
