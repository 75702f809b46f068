import { Check, Info, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProfileExportFormat, SavedExport } from '../../shared/exports.ts';
import { listed } from '../../shared/text.ts';
import { pier } from '../pier.ts';
import { ProblemOrReview } from '../trust/review-panel.tsx';
import { Button } from '../ui/button.tsx';
import { BOX, Tick } from '../ui/choices.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { Remark } from '../ui/remark.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

type Format = ProfileExportFormat | 'agent-dir';

const FORMATS: Record<Format, { label: string; summary: string }> = {
  bundle: { label: 'Bundle', summary: 'A zip to share, or to import into another Pier. It holds no secrets.' },
  paperclip: { label: 'Paperclip agent', summary: 'Its pi_local configuration, with a placeholder for each key.' },
  launch: { label: 'Launch contract', summary: 'What pi is started with and may use, as JSON to review or compare.' },
  'agent-dir': { label: 'Agent dir with keys', summary: 'A folder for tools that start pi themselves.' },
};

function KeysWarning({
  profile,
  ...tick
}: {
  profile: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}): ReactNode {
  const owners = useAnswer(() => pier.call('exports.keyOwners', { profile })).value ?? [];
  return (
    <div className="flex gap-2.5 rounded-lg border border-warn/40 bg-warn/5 px-3 py-2.5">
      <KeyRound className="mt-0.5 text-warn" />
      <div className="min-w-0 space-y-2">
        <p>
          The folder will hold {owners.length > 0 ? `the keys of ${listed(owners)}` : 'any keys of this profile'} as
          plain text. Other users cannot open it, but any program of yours can, that agent included.
        </p>
        <Tick {...tick}>Write my keys into the folder</Tick>
      </div>
    </div>
  );
}

function Saved({ format, saved: { path, variables, notes } }: { format: Format; saved: SavedExport }): ReactNode {
  return (
    <div role="status" className="space-y-2">
      <p className="flex gap-2 font-medium wrap-anywhere select-text">
        <Check className="mt-0.5 text-good" /> Saved {path}
      </p>
      {format === 'agent-dir' && <Remark icon={<Info />}>Start pi with PI_CODING_AGENT_DIR set to that folder.</Remark>}
      {variables.length > 0 && (
        <Remark icon={<KeyRound />}>In place of its secrets it names {listed(variables)}.</Remark>
      )}
      {notes.map((note) => (
        <Remark key={note} icon={<Info />}>
          {note}
        </Remark>
      ))}
    </div>
  );
}

export function ExportDialog({ profile, onClose }: { profile: string; onClose(): void }): ReactNode {
  const [format, setFormat] = useState<Format>('bundle');
  const [isConfirmed, setConfirmed] = useState(false);
  const [saved, setSaved] = useState<SavedExport>();
  const { problem, isBusy, run, clear } = useAttempt();
  const save = async (): Promise<void> =>
    setSaved(
      await (format === 'agent-dir'
        ? pier.call('exports.saveAgentDir', { profile })
        : pier.call('exports.save', { profile, format })),
    );
  const choose = (chosen: Format): void => {
    setFormat(chosen);
    setConfirmed(false);
    clear();
  };
  return (
    <Dialog title={`Export ${profile}`} onClose={onClose}>
      <DialogBody>
        {saved ? (
          <Saved format={format} saved={saved} />
        ) : (
          <>
            <div role="radiogroup" aria-label="Export as" className={BOX}>
              {Object.entries(FORMATS).map(([value, { label, summary }]) => (
                <label key={value} className="flex items-start gap-2.5 px-3 py-2 hover:bg-hover">
                  <input
                    type="radio"
                    name="format"
                    className="mt-0.75 accent-accent"
                    data-first={value === format || undefined}
                    checked={value === format}
                    onChange={() => choose(value as Format)}
                  />
                  <span>
                    <span className="block font-medium">{label}</span>
                    <span className="text-xs text-muted">{summary}</span>
                  </span>
                </label>
              ))}
            </div>
            {format === 'agent-dir' && <KeysWarning profile={profile} isOn={isConfirmed} onChange={setConfirmed} />}
            {problem && <ProblemOrReview problem={problem} onDecided={clear} />}
          </>
        )}
      </DialogBody>
      <DialogActions>
        <Button
          look="primary"
          aria-busy={isBusy}
          disabled={format === 'agent-dir' && !isConfirmed}
          onClick={saved ? onClose : () => run(save)}
        >
          {saved ? 'Done' : 'Save…'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
