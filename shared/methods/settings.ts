import { z } from 'zod';
import { type PlacedCommand, type Release, THEMES, ZOOMS } from '../settings.ts';
import { method, nothing } from './method.ts';

export const settingsMethods = {
  'settings.setHotkey': method()('windows', z.object({ hotkey: z.string().min(1).max(100) })),
  'settings.set': method()(
    'windows',
    z
      .object({
        theme: z.enum(THEMES),
        zoom: z.literal(ZOOMS),
        checksForUpdates: z.boolean(),
        checksForPierUpdates: z.boolean(),
      })
      .partial(),
  ),
  /** A newer Pier, if there is one. */
  'settings.checkForUpdate': method<Release | undefined>()('windows', nothing),
  'settings.setStartsAtLogin': method()('windows', z.object({ isOn: z.boolean() })),
  'settings.placeCommand': method<PlacedCommand>()('windows', nothing),
  /** It holds no secret and nothing of a conversation. */
  'diagnostics.report': method<string>()('anyone', nothing),
  /** In the system's file manager. Only a file of the data folder. */
  'desktop.showFile': method()('windows', z.object({ path: z.string() })),
  'desktop.chooseFile': method<string | undefined>()('windows', nothing),
};
