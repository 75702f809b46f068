import { ShieldCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Conformance, LAYERS, STANDINGS, type Standing } from '../../shared/conformance.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { capitalized } from '../../shared/text.ts';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { ActionButton } from '../palette/action-button.tsx';
import { goTo } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { StandingMark } from './standing-mark.tsx';
import { describeConformance, useConformance } from './use-conformance.ts';

/** Stands where a profile's name would. No name can start with it. */
export const CONFORMANCE = '=';

/** The name has a line of its own, which leaves the layers the whole width of a narrow window. */
function Row({ row, isCurrent }: { row: Conformance; isCurrent: boolean }): ReactNode {
  const { profile, verification, isStale, layers } = row;
  return (
    <tbody className="border-b border-line">
      <tr>
        <th scope="rowgroup" colSpan={LAYERS.length} className="py-2 text-left font-normal">
          <span className="flex items-baseline justify-between gap-x-3 narrow:flex-wrap">
            <button
              type="button"
              className="truncate rounded font-medium hover:underline"
              onClick={() => goTo(profilePlace(profile, 'Limits'))}
            >
              {profile}
            </button>
            <span
              role="status"
              className={`shrink-0 text-xs ${isCurrent ? 'text-accent' : isStale ? 'text-warn' : 'text-muted'}`}
            >
              {isCurrent ? 'Verifying…' : describeConformance(row)}
            </span>
          </span>
        </th>
      </tr>
      {verification && (
        <tr className={isStale ? 'opacity-40' : ''}>
          {LAYERS.map((layer) => (
            <td key={layer} className="pb-1 text-center">
              {layers[layer] && <StandingMark standing={layers[layer]} />}
            </td>
          ))}
        </tr>
      )}
    </tbody>
  );
}

export function ConformancePage(): ReactNode {
  const { rows, problem, current, verify, cancel } = useConformance();
  const names = rows?.map(({ profile }) => profile) ?? [];
  // Without one, the columns' names and the key to the marks would explain nothing.
  const hasResults = rows?.some(({ verification }) => verification);
  return (
    <>
      <DetailHeader title="Conformance">
        <ActionButton
          action={current ? 'Cancel verifying' : 'Verify all profiles'}
          onClick={current ? cancel : () => verify(names)}
        >
          {current ? <X className="text-muted" /> : <ShieldCheck className="text-muted" />}
          {current ? 'Cancel' : 'Verify all'}
        </ActionButton>
      </DetailHeader>
      <DetailBody>
        <p className="text-muted">
          Verify starts each profile and tries its limits, at no model cost.
          {hasResults && ' This is what it last found.'}
        </p>
        {problem && <ProblemCard problem={problem} here />}
        {!rows && !problem && <Busy>Looking at the profiles…</Busy>}
        {rows && (
          <table aria-label="Conformance" className="w-full narrow:table-fixed">
            <thead className={hasResults ? '' : 'sr-only'}>
              <tr className="border-b border-line text-xs text-muted">
                {LAYERS.map((layer) => (
                  <th
                    key={layer}
                    scope="col"
                    className="px-0.5 pb-1.5 font-normal narrow:align-middle narrow:text-end narrow:[writing-mode:vertical-rl]"
                  >
                    {capitalized(layer)}
                  </th>
                ))}
              </tr>
            </thead>
            {rows.map((row) => (
              <Row key={row.profile} row={row} isCurrent={row.profile === current} />
            ))}
          </table>
        )}
        <div hidden={!hasResults} className="space-y-1 text-xs text-muted">
          <p className="flex flex-wrap gap-x-4">
            {(Object.keys(STANDINGS) as Standing[]).map((standing) => (
              <span key={standing} className="flex items-center gap-1.5">
                <StandingMark standing={standing} /> {capitalized(STANDINGS[standing])}
              </span>
            ))}
          </p>
          <p>Gaps are normal for a profile that is not guarded. Its name leads to what was observed, and to Guard.</p>
          <p>A result goes stale when the profile, its files or its install change.</p>
        </div>
      </DetailBody>
    </>
  );
}
