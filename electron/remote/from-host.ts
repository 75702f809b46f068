import { z } from 'zod';

const path = z.string().max(4096).startsWith('/');
const words = z.string().max(4096);
const data = z.string();

/** A host is trusted less than this machine, so nothing that it says is used unchecked. */
export const fromHostSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['hello', 'ping', 'stale']) }),
  z.object({
    type: z.literal('opened'),
    home: path,
    dataFolder: path,
    cwd: path,
    system: words,
    node: words,
    hasPi: z.boolean(),
    hasParcel: z.boolean(),
    wantedTools: words.optional(),
    hasProject: z.boolean(),
  }),
  z.object({ type: z.literal('started'), pid: z.int(), sessionFile: path }),
  z.object({ type: z.literal('failed'), reason: z.enum(['node', 'folder', 'other']), detail: words.default('') }),
  z.object({ type: z.enum(['stdout', 'stderr', 'session']), data }),
  z.object({ type: z.literal('socket'), id: z.int(), data: data.optional(), isNew: z.boolean().optional() }),
  z.object({
    type: z.literal('seen'),
    id: z.int(),
    revision: words,
    present: z.object({ text: z.string().max(500_000).optional(), obstacle: words.optional() }),
  }),
  z.object({ type: z.literal('jobs'), hasJobs: z.boolean() }),
  z.object({ type: z.literal('exit'), how: words }),
]);

export type FromHost = z.output<typeof fromHostSchema>;
export type Said<Type> = FromHost & { type: Type };
