import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Check, type Conformance, LAYERS, type Layer } from '../../shared/conformance.ts';
import { capitalized } from '../../shared/text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { Busy } from '../ui/busy.tsx';
import { LIST } from '../ui/choices.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { Sentence } from '../ui/problem-card.tsx';
import { StandingMark } from './standing-mark.tsx';
import { describeConformance, useConformance } from './use-conformance.ts';

function LayerRow({ layer, checks }: { layer: Layer; checks: Check[] }): ReactNode {
  return (
    <div className="flex gap-x-2 px-2.5 py-1.5 narrow:flex-col">
      <dt className="w-22 shrink-0 leading-5 font-medium">{capitalized(layer)}</dt>
      <dd className="min-w-0">
        {checks.map(({ name, standing, detail }) => (
          <p key={name} className={`flex gap-2 leading-5 ${standing === 'gap' ? '' : 'text-muted'}`}>
            <StandingMark standing={standing} />
            <span className="min-w-0 wrap-anywhere select-text">
              <Sentence text={detail} />
            </span>
          </p>
        ))}
      </dd>
    </div>
  );
}

/** A guarded profile's gaps are shown at once, and anything else when it is asked for. */
function Findings({ row: { verification, isStale } }: { row: Conformance }): ReactNode {
  if (!verification) return null;
  const { checks, ok, guarded } = verification;
  const byLayer = Map.groupBy(checks, ({ layer }) => layer);
  return (
    <Disclosure
      title={isStale ? 'What was observed before the profile or its install changed' : 'What was observed'}
      open={guarded && !ok && !isStale}
    >
      <dl className={LIST}>
        {LAYERS.filter((layer) => byLayer.has(layer)).map((layer) => (
          <LayerRow key={layer} layer={layer} checks={byLayer.get(layer) ?? []} />
        ))}
      </dl>
    </Disclosure>
  );
}

export function VerifyPanel({ name, isUnsaved }: { name: string; isUnsaved: boolean }): ReactNode {
  const { rows, problem, current, verify, cancel } = useConformance();
  const row = rows?.find(({ profile }) => profile === name);
  return (
    <section aria-label="Verify" className="space-y-2">
      <div className="flex items-center justify-between gap-3">
        <div className="min-w-0">
          <div className="flex min-h-7 items-center gap-2 font-medium">
            {current ? (
              <Busy onCancel={cancel}>Verifying…</Busy>
            ) : (
              <>
                {row?.verification && <StandingMark standing={row.verification.ok && !row.isStale ? 'holds' : 'gap'} />}
                <span role="status">{row && describeConformance(row)}</span>
              </>
            )}
          </div>
          <p className="text-xs text-muted">
            {isUnsaved
              ? 'Verify tries what is saved, so save first.'
              : 'Verify starts the profile and tries its limits, at no model cost.'}
          </p>
        </div>
        <ActionButton action={`Verify ${name}`} aria-busy={Boolean(current)} onClick={() => verify([name])}>
          <ShieldCheck className="text-muted" /> Verify
        </ActionButton>
      </div>
      {problem && <FailureCard problem={problem} />}
      {row && <Findings row={row} />}
    </section>
  );
}
