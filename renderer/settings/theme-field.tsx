import { type ReactNode, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { type Settings, THEMES } from '../../shared/settings.ts';
import { pier } from '../pier.ts';
import { capitalized } from '../ui/format.ts';
import { SettingRow } from './setting-row.tsx';

export function ThemeField({ theme }: Pick<Settings, 'theme'>): ReactNode {
  const [problem, setProblem] = useState<Problem>();
  // Unlike an attempt, this drops no choice that an arrow key makes while the last is being saved.
  const choose = (theme: Settings['theme']): void =>
    void pier
      .call('settings.set', { theme })
      .then(() => undefined, problemOf)
      .then(setProblem);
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
