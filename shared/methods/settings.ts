import { z } from 'zod';
import { type PlacedCommand, THEMES } from '../settings.ts';
import { method, nothing } from './method.ts';

export const settingsMethods = {
  'settings.setHotkey': method()('windows', z.object({ hotkey: z.string().min(1).max(100) })),
  'settings.set': method()('windows', z.object({ theme: z.enum(THEMES), checksForUpdates: z.boolean() }).partial()),
  'settings.setStartsAtLogin': method()('windows', z.object({ isOn: z.boolean() })),
  'settings.placeCommand': method<PlacedCommand>()('windows', nothing),
  'desktop.chooseFile': method<string | undefined>()('windows', nothing),
};
