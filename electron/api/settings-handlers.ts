import type { settingsMethods } from '../../shared/methods/settings.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function readSettings({ settings, profiles }: Core, _desktop: Desktop): Settings {
  const { hotkey, profile } = settings.read().value;
  return { hotkey, profile: profiles.preferred(profile) };
}

export function settingsHandlers({ settings }: Core, desktop: Desktop): Pick<Handlers, keyof typeof settingsMethods> {
  return {
    async 'settings.setHotkey'({ hotkey }): Promise<void> {
      desktop.bindHotkey(hotkey);
      await settings.update(() => ({ hotkey }));
    },
    'desktop.chooseFile': () => desktop.chooseFile(),
  };
}
