import { z } from 'zod';
import { permissionsSchema } from '../../shared/profile.ts';
import { JsonFile } from '../home/json-file.ts';

const choicesSchema = z.object({
  permissions: permissionsSchema.optional(),
  title: z.string().optional(),
  pinned: z.boolean().optional(),
});

/** What the user chose for a conversation. It is kept apart from pi's file, so it can change while pi writes. */
export type Choices = z.output<typeof choicesSchema>;

export function sidecarOf(sessionFile: string): string {
  return sessionFile.replace(/\.jsonl$/, '.json');
}

export function openSidecar(path: string): JsonFile<Choices> {
  return new JsonFile(path, choicesSchema);
}
