import { type ReactNode, useState } from 'react';
import type { ProfileChange, ReviewedGateway } from '../../shared/bundle.ts';
import { counted } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { shownText } from '../trust/reviewed-files.tsx';
import { hostOf } from './origins.ts';
import { Badge, ReadButton } from './review-section.tsx';

const MAX_NAMED = 6;

function someOf(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return (
    revealHidden(names.slice(0, MAX_NAMED).join(', ')) + (more > 0 ? ` and ${more.toLocaleString('en')} more` : '')
  );
}

function Change({ change: { label, value, before, text } }: { change: ProfileChange }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="flex items-baseline justify-between gap-3">
        <span>
          {before && <span className="text-muted">{revealHidden(before)} → </span>}
          {revealHidden(value)}
        </span>
        {text && <ReadButton subject={label} isOpen={isOpen} onChange={setOpen} />}
      </dd>
      {isOpen && text && (
        <dd className="col-span-2 my-1">
          <pre className="rounded-md border border-line bg-panel px-3 py-2 text-xs leading-5 whitespace-pre-wrap">
            {shownText(text)}
          </pre>
        </dd>
      )}
    </>
  );
}

export function ProfileChanges({ changes }: { changes: ProfileChange[] }): ReactNode {
  if (changes.length === 0) return <p className="text-muted">Nothing in it changes.</p>;
  return (
    <dl className="grid grid-cols-[fit-content(10rem)_minmax(0,1fr)] gap-x-4 gap-y-1">
      {changes.map((change, index) => (
        <Change key={index} change={change} />
      ))}
    </dl>
  );
}

export function GatewayChange({ gateway }: { gateway: ReviewedGateway }): ReactNode {
  const { id, renamedFrom, change, baseUrl, models, added, removed } = gateway;
  return (
    <div>
      <p>
        <span className="font-medium">{id}</span>
        {baseUrl && <span className="text-muted"> at {hostOf(baseUrl)}</span>}
        <Badge>{{ new: 'New', changed: 'Changed', same: 'Unchanged' }[change]}</Badge>
      </p>
      <div className="text-xs leading-5 text-muted">
        <p>
          {counted(models.length, 'model')}
          {models.length > 0 && `: ${someOf(models.map((model) => model.id))}`}
        </p>
        {added.length > 0 && <p className="text-good">Added: {someOf(added)}</p>}
        {removed.length > 0 && <p className="text-bad">Removed: {someOf(removed)}</p>}
        {renamedFrom && <p>The bundle calls it “{revealHidden(renamedFrom)}”, which is taken.</p>}
      </div>
    </div>
  );
}
