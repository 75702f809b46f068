import { z } from 'zod';
import type { Inspection, ServerStatus, TerminalLaunch } from '../launch.ts';
import { nameSchema } from '../name.ts';
import { modelSchema, type ProfileView, permissionsSchema, profileDraftSchema } from '../profile.ts';
import { TEMPLATE_NAMES } from '../profile-templates.ts';
import { remoteSchema } from '../remote.ts';
import { method } from './method.ts';

const named = z.object({ name: nameSchema });
const renamed = z.object({ from: nameSchema, name: nameSchema });

export const profileMethods = {
  /** With no model, pi's default is pinned. */
  'profiles.add': method<ProfileView>()(
    'anyone',
    profileDraftSchema
      .pick({
        name: true,
        pi: true,
        model: true,
        fallback_models: true,
        thinking: true,
        cwd: true,
        permissions: true,
        sandbox: true,
      })
      .extend({ ssh: remoteSchema.pick({ host: true }).optional() }) // A command in it would count as agreed to.
      .extend({ template: z.enum(TEMPLATE_NAMES).optional() }),
  ),
  /** The commands in it count as agreed to, since the user has them in front of them. */
  'profiles.edit': method<ProfileView>()('windows', profileDraftSchema),
  'profiles.duplicate': method<ProfileView>()('windows', renamed),
  'profiles.rename': method<ProfileView>()('windows', renamed),
  'profiles.delete': method<{ token: string; conversations: number }>()('windows', named),
  /** Returns the token that undoes it. */
  'profiles.removeServer': method<string>()('windows', named.extend({ server: z.string() })),
  /** The model that pi would choose by itself. */
  'profiles.defaultModel': method<string>()('windows', z.object({ name: nameSchema.optional() })),
  'profiles.inspect': method<Inspection>()('anyone', named.extend({ cwd: z.string().optional() })),
  /** Connects to each of its MCP servers, through pi's own client. */
  'profiles.serverStatus': method<ServerStatus[]>()('windows', named),
  /** Downloads a pi package, or downloads it again. None of it runs. */
  'packages.fetch': method<void, string>()('windows', z.object({ source: z.string().trim().min(1) })),

  'terminal.open': method<void, TerminalLaunch>()(
    'anyone',
    z.object({
      profile: nameSchema.optional(),
      model: modelSchema.optional(),
      permissions: permissionsSchema.optional(),
      cwd: z.string().optional(),
      conversation: nameSchema.optional(),
      callerCwd: z.string(),
      variables: z.record(z.string(), z.string()),
      args: z.array(z.string()),
      canApprove: z.boolean(),
    }),
  ),
};
