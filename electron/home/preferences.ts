import { z } from 'zod';
import type { Home } from './home.ts';
import { JsonFile } from './json-file.ts';

const settingsSchema = z.object({
  // macOS uses Control+Option+Space to switch input sources.
  hotkey: z.string().default(process.platform === 'darwin' ? 'Alt+Space' : 'Control+Alt+Space'),
  profile: z.string().optional(),
});

const recentsSchema = z.object({
  folders: z.array(z.object({ path: z.string(), profile: z.string() })).default([]),
  conversation: z.string().optional(),
});

export type SettingsFile = JsonFile<z.output<typeof settingsSchema>>;
export type RecentsFile = JsonFile<z.output<typeof recentsSchema>>;

export function openSettings(home: Home): SettingsFile {
  return new JsonFile(home.settings, settingsSchema);
}

export function openRecents(home: Home): RecentsFile {
  return new JsonFile(home.recents, recentsSchema);
}
