import type { VoiceSettings } from './voice.ts';

export const THEMES = ['system', 'light', 'dark'] as const;

export interface Release {
  version: string;
  /** Its page, for the user to open. */
  url: string;
}

export interface UpdateState {
  isOn: boolean;
  newer?: Release;
}

/** In percent. */
export const ZOOMS = [80, 90, 100, 110, 125, 150, 175, 200] as const;

export interface Settings {
  /** An Electron accelerator. */
  hotkey: string;
  /** The profile of the quick prompt, and of `pier run` when it names none. */
  profile: string;
  theme: (typeof THEMES)[number];
  zoom: (typeof ZOOMS)[number];
  /** Kept by the system, where the user can also change it. */
  startsAtLogin: boolean;
  /** Of pi. */
  checksForUpdates: boolean;
  /** Of Pier. Missing in a build with no release feed. */
  updates?: UpdateState;
  voice: VoiceSettings;
}

export interface PlacedCommand {
  path: string;
  /** What the user still has to do before a terminal finds it. */
  remaining?: string;
}
