import type { settingsMethods } from '../../shared/methods/settings.ts';
import { PierError } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Core } from '../core.ts';
import { diagnosticsReport } from '../diagnostics/report.ts';
import { placeCommand } from '../launchers/path-command.ts';
import { isWithin } from '../platform/paths.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function readSettings({ settings, profiles, updates }: Core, { startsAtLogin }: Desktop): Settings {
  const { hotkey, profile, theme, zoom, checksForUpdates, voice } = settings.read().value;
  return {
    hotkey,
    profile: profiles.preferred(profile),
    theme,
    zoom,
    startsAtLogin,
    checksForUpdates,
    updates: updates?.state,
    voice,
  };
}

export function settingsHandlers(core: Core, desktop: Desktop): Pick<Handlers, keyof typeof settingsMethods> {
  const { settings, installs } = core;
  return {
    async 'settings.setHotkey'({ hotkey }): Promise<void> {
      desktop.bindHotkey(hotkey);
      await settings.update(() => ({ hotkey }));
    },
    async 'settings.set'(changes): Promise<void> {
      await settings.update(() => changes);
      if ('checksForUpdates' in changes) installs.changed.emit();
    },
    'settings.checkForUpdate': () => core.updates?.check(),
    'settings.setStartsAtLogin': ({ isOn }) => desktop.setStartsAtLogin(isOn),
    'settings.placeCommand': () => placeCommand(core),
    'diagnostics.report': () => diagnosticsReport(core, desktop.problem),
    'desktop.showFile'({ path }): void {
      if (!isWithin(core.home.path, path))
        throw new PierError({ code: 'forbidden', message: 'That file is not Pier’s.', hint: 'Open it yourself.' });
      desktop.revealFolder(path);
    },
    'desktop.chooseFile': () => desktop.chooseFile(),
  };
}
