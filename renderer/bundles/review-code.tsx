import { type ReactNode, useState } from 'react';
import type { CodePiece } from '../../shared/bundle.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { pier } from '../pier.ts';
import { ReviewedFiles } from '../trust/reviewed-files.tsx';
import { Busy } from '../ui/busy.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { Badge, ReadButton } from './review-section.tsx';

function Files({ review, piece }: { review: string; piece: string }): ReactNode {
  const { value: files, problem } = useAnswer(() => pier.call('bundles.readCode', { review, piece }));
  if (problem) return <ProblemCard problem={problem} here />;
  if (!files) return <Busy>Reading the code…</Busy>;
  return (
    <div className="mt-1.5 divide-y divide-line overflow-hidden rounded-md border border-line">
      <ReviewedFiles files={files} />
    </div>
  );
}

interface Props {
  review: string;
  piece: CodePiece;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

export function CodeRow({ review, piece, isOn, onChange }: Props): ReactNode {
  const { id, title, effect, state, isSuperseded } = piece;
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <div className="flex items-baseline justify-between gap-3">
        <label className="flex min-w-0 items-start gap-2">
          <input
            type="checkbox"
            className="mt-0.75 shrink-0 accent-accent"
            checked={isOn || state === 'agreed'}
            disabled={state === 'agreed'}
            onChange={({ target }) => onChange(target.checked)}
          />
          <span className="min-w-0">
            <span className={isSuperseded ? '' : 'font-medium'}>{revealHidden(title)}</span>
            {state === 'changed' && <Badge tone="warn">Changed</Badge>}
            {state === 'agreed' && <Badge>Allowed before</Badge>}
            <span className="block text-xs leading-5 text-muted">{revealHidden(effect)}</span>
          </span>
        </label>
        <ReadButton subject={title} isOpen={isOpen} onChange={setOpen} />
      </div>
      {isOpen && <Files review={review} piece={id} />}
    </div>
  );
}
