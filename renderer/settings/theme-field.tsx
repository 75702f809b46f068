import type { ReactNode } from 'react';
import { type Settings, THEMES } from '../../shared/settings.ts';
import { capitalized } from '../../shared/text.ts';
import { pier } from '../pier.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { SettingRow } from './setting-row.tsx';

export function ThemeField({ theme }: Pick<Settings, 'theme'>): ReactNode {
  const { problem, runAlongside } = useAttempt();
  const choose = (theme: Settings['theme']): void => runAlongside(() => pier.call('settings.set', { theme }));
  return (
    <SettingRow label="Theme" help="For the manager and the quick prompt." problem={problem}>
      {(names) => (
        <div {...names} role="radiogroup" className="flex shrink-0 gap-0.5 rounded-md border border-edge p-0.5">
          {THEMES.map((name) => (
            <label
              key={name}
              className="relative rounded px-2 leading-5.5 font-medium text-muted outline-accent hover:text-ink has-checked:bg-selected has-checked:text-ink has-focus-visible:outline-2"
            >
              <input
                type="radio"
                name="theme"
                className="absolute inset-0 size-full opacity-0"
                checked={name === theme}
                onChange={() => choose(name)}
              />
              {capitalized(name)}
            </label>
          ))}
        </div>
      )}
    </SettingRow>
  );
}
