import { z } from 'zod';
import { method, nothing } from './method.ts';

export const settingsMethods = {
  'settings.setHotkey': method()('windows', z.object({ hotkey: z.string().min(1).max(100) })),
  'desktop.chooseFile': method<string | undefined>()('windows', nothing),
};
