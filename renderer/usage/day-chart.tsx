import { type ReactNode, useState } from 'react';
import type { NamedTotals } from '../../shared/usage.ts';
import { fullDay, shortDay } from './figures.ts';
import { COST, type Measure } from './measures.ts';

/** A round number at or above the highest bar, whose half is round too. */
function ceilingFor(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(highest));
  return magnitude * ([1, 2, 3, 4, 6, 8].find((step) => step * magnitude >= highest) ?? 10);
}

/** The table of days says the same to those who use no pointer. */
export function DayChart({ days, measure }: { days: NamedTotals[]; measure: Measure }): ReactNode {
  const [pointedAt, pointAt] = useState<string>();
  const pointed = days.find(({ name }) => name === pointedAt);
  const highest = Math.max(...days.map(measure.of));
  const ceiling = highest > 0 ? ceilingFor(highest) : 1;
  const isShort = (day: NamedTotals): boolean => measure === COST && day.unpriced > 0;
  const labelled = new Set([days[0], days[Math.floor((days.length - 1) / 2)], days.at(-1)]);
  return (
    <figure className="min-w-0 rounded-lg border border-line p-3">
      <figcaption className="mb-4 flex h-5 justify-between gap-2 whitespace-nowrap">
        <span className="font-medium">{measure.title} by day</span>
        {pointed ? (
          <span className="truncate text-muted tabular-nums">
            {fullDay(pointed.name)} · <span className="text-ink">{measure.describe(pointed)}</span>
          </span>
        ) : (
          days.some(isShort) && (
            <span className="flex items-center gap-1.5 text-xs text-muted">
              <span className="h-1 w-2.5 bg-warn" /> Some prices unknown
            </span>
          )
        )}
      </figcaption>
      <div
        role="img"
        aria-label={`${measure.title} for each day. The figures are in the table of days.`}
        className="grid grid-cols-[auto_1fr] gap-x-2 text-xs text-muted tabular-nums"
      >
        <div className="-my-2 flex flex-col justify-between text-right leading-4">
          {[1, 0.5, 0].map((share) => (
            <span key={share}>{highest > 0 && measure.format(ceiling * share)}</span>
          ))}
        </div>
        <div className="relative flex h-28 min-w-0 border-y border-line" onPointerLeave={() => pointAt(undefined)}>
          <div className="absolute inset-x-0 top-1/2 border-t border-line" />
          {days.map((day) => (
            <div
              key={day.name}
              className="relative flex min-w-0 flex-1 flex-col items-center justify-end hover:bg-selected"
              onPointerEnter={() => pointAt(day.name)}
            >
              {measure.of(day) > 0 && (
                <div
                  className={`min-h-px bg-accent ${days.length > 100 ? 'w-full' : 'w-3/4 max-w-10 rounded-t-xs'}`}
                  style={{ height: `${(measure.of(day) / ceiling) * 100}%` }}
                />
              )}
              {isShort(day) && <div className="absolute -bottom-1.5 h-1 w-3/4 max-w-10 min-w-px bg-warn" />}
            </div>
          ))}
        </div>
        <div className={`col-start-2 flex pt-2 ${labelled.size > 1 ? 'justify-between' : 'justify-center'}`}>
          {[...labelled].map((day) => day && <span key={day.name}>{shortDay(day.name)}</span>)}
        </div>
      </div>
    </figure>
  );
}
