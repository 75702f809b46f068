import { Check, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PlacedCommand } from '../../shared/settings.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { SettingRow } from './setting-row.tsx';

export function CommandField(): ReactNode {
  const { problem, isBusy, run } = useAttempt();
  const [placed, setPlaced] = useState<PlacedCommand>();
  const outcome = placed && (
    <p role="status" className="flex gap-2 rounded-lg border border-line bg-panel px-3 py-2 wrap-anywhere select-text">
      {placed.remaining ? <TriangleAlert className="mt-0.5 text-warn" /> : <Check className="mt-0.5 text-good" />}
      Wrote {placed.path}. {placed.remaining ?? 'It is ready to use in a terminal.'}
    </p>
  );
  return (
    <SettingRow label="Command line" help="Use `pier` from any terminal." problem={problem} outcome={outcome}>
      {() => (
        <Button aria-busy={isBusy} onClick={() => run(() => pier.call('settings.placeCommand', {}).then(setPlaced))}>
          Put pier on the PATH
        </Button>
      )}
    </SettingRow>
  );
}
