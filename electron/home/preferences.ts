import { z } from 'zod';
import { voiceChangesSchema } from '../../shared/methods/voice.ts';
import { THEMES, ZOOMS } from '../../shared/settings.ts';
import { DEFAULT_VOICE } from '../../shared/voice.ts';
import type { Home } from './home.ts';
import { JsonFile } from './json-file.ts';

const settingsSchema = z.object({
  // macOS uses Control+Option+Space to switch input sources.
  hotkey: z.string().default(process.platform === 'darwin' ? 'Alt+Space' : 'Control+Alt+Space'),
  profile: z.string().optional(),
  theme: z.enum(THEMES).default('system'),
  zoom: z.literal(ZOOMS).default(100),
  /** The pin of the default install. Without one, the built-in pi. */
  pi: z.string().optional(),
  previousPi: z.string().optional(),
  /** Installs that the user added by path. */
  piPaths: z.array(z.string()).default([]),
  checksForUpdates: z.boolean().default(true),
  checksForPierUpdates: z.boolean().default(true),
  voice: voiceChangesSchema.transform((chosen) => ({ ...DEFAULT_VOICE, ...chosen })).prefault({}),
});

/** What Pier has learned about installs, and can learn again. */
const installsSchema = z.object({
  /** By script, the revision that passed its handshake. */
  verified: z.record(z.string(), z.string()).default({}),
  latest: z.string().optional(),
  checkedAt: z.number().default(0),
});

const recentsSchema = z.object({
  folders: z.array(z.object({ path: z.string(), profile: z.string() })).default([]),
  conversation: z.string().optional(),
});

export type SettingsFile = JsonFile<z.output<typeof settingsSchema>>;
export type InstallsFile = JsonFile<z.output<typeof installsSchema>>;
export type RecentsFile = JsonFile<z.output<typeof recentsSchema>>;

export function openSettings(home: Home): SettingsFile {
  return new JsonFile(home.settings, settingsSchema);
}

export function openInstallsFile(home: Home): InstallsFile {
  return new JsonFile(`${home.installs}.json`, installsSchema);
}

export function openRecents(home: Home): RecentsFile {
  return new JsonFile(home.recents, recentsSchema);
}
