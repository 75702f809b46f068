import { Fragment, type ReactNode } from 'react';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { useTopic } from '../pier.ts';
import { HotkeyField } from './hotkey-field.tsx';

export function SettingsView(): ReactNode {
  const settings = useTopic('settings');
  const status = useTopic('status');
  const installs = useTopic('installs');
  if (!settings || !status || !installs) return null;

  const facts = {
    Pier: status.version,
    pi: installs.map(({ version, source }) => `${version} (${source})`).join(', '),
    Keys: status.keychain === 'available' ? 'In the system keychain' : 'In memory, until Pier quits',
    'Data folder': status.home,
  };
  return (
    <>
      <h1 className="sr-only">Settings</h1>
      <DetailHeader title="Settings" />
      <DetailBody>
        <HotkeyField hotkey={settings.hotkey} />
        <dl className="grid grid-cols-[7rem_1fr] gap-y-2 border-t border-line pt-5">
          {Object.entries(facts).map(([name, value]) => (
            <Fragment key={name}>
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere select-text">{value}</dd>
            </Fragment>
          ))}
        </dl>
      </DetailBody>
    </>
  );
}
