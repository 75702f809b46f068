import type { ReactNode } from 'react';
import { type Settings, ZOOMS } from '../../shared/settings.ts';
import { CONTROL } from '../ui/form.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { SHORTCUTS } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { SettingRow } from './setting-row.tsx';
import { setZoom } from './zoom.ts';

const HELP = `${chordLabel(SHORTCUTS.zoomIn)} and ${chordLabel(SHORTCUTS.zoomOut)} change it in either window.`;

export function ZoomField({ zoom }: Pick<Settings, 'zoom'>): ReactNode {
  const { problem, runAlongside } = useAttempt();
  return (
    <SettingRow label="Zoom" help={HELP} problem={problem}>
      {(names) => (
        <select
          {...names}
          className={`${CONTROL} h-7 w-auto! shrink-0 py-0!`}
          value={zoom}
          onChange={({ target }) => runAlongside(() => setZoom(ZOOMS[target.selectedIndex] ?? zoom))}
        >
          {ZOOMS.map((percent) => (
            <option key={percent} value={percent}>
              {percent}%
            </option>
          ))}
        </select>
      )}
    </SettingRow>
  );
}
