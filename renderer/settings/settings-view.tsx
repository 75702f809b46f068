import type { ReactNode } from 'react';
import { DetailBody, PageHeader } from '../manager/panes.tsx';
import { pier, useTopic } from '../pier.ts';
import { TrustedList } from '../trust/trusted-list.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { CommandField } from './command-field.tsx';
import { DiagnosticsField } from './diagnostics-field.tsx';
import { HotkeyField } from './hotkey-field.tsx';
import { SwitchRow } from './setting-row.tsx';
import { ThemeField } from './theme-field.tsx';
import { UpdateField } from './update-field.tsx';
import { VoiceField } from './voice-field.tsx';
import { ZoomField } from './zoom-field.tsx';

export function SettingsView(): ReactNode {
  const settings = useTopic('settings');
  const status = useTopic('status');
  if (!settings || !status) return null;

  const facts = {
    Pier: status.version,
    Keys: status.keychain === 'available' ? 'In the system keychain' : 'In memory, until Pier quits',
    'Data folder': status.home,
  };
  return (
    <>
      <PageHeader title="Settings" />
      <DetailBody>
        <HotkeyField hotkey={settings.hotkey} />
        <ThemeField theme={settings.theme} />
        <ZoomField zoom={settings.zoom} />
        <SwitchRow
          label="Start at login"
          help="In the tray, with no window."
          isOn={settings.startsAtLogin}
          onChange={(isOn) => pier.call('settings.setStartsAtLogin', { isOn })}
        />
        <SwitchRow
          label="Tell me of new pi versions"
          help="Asks your npm registry once a day. Pier never upgrades by itself."
          isOn={settings.checksForUpdates}
          onChange={(checksForUpdates) => pier.call('settings.set', { checksForUpdates })}
        />
        {settings.updates && <UpdateField updates={settings.updates} />}
        <CommandField />
        <VoiceField voice={settings.voice} />
        <TrustedList />
        <DiagnosticsField />
        <div className="border-t border-line pt-5">
          <FactList facts={facts} />
        </div>
      </DetailBody>
    </>
  );
}
