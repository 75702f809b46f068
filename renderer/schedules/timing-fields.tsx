import { type ReactNode, useId } from 'react';
import { TIME_UNITS } from '../../shared/schedule-view.ts';
import { CONTROL, Field } from '../ui/form.tsx';
import type { useEdits } from '../ui/use-edits.ts';
import { type Kind, timingOf, type Values } from './form-values.ts';
import { listMoments, useNextRuns } from './next-runs.ts';

export type FormEdits = ReturnType<typeof useEdits<Values>>;

const KINDS: Record<Kind, string> = { interval: 'At an interval', cron: 'At set times', woken: 'Only when woken' };

function Preview({ values }: { values: Values }): ReactNode {
  const { value, problem } = useNextRuns(timingOf(values));
  const field =
    { cron: 'The expression', time_zone: 'The time zone' }[problem?.field ?? ''] ?? 'The interval in seconds';
  return (
    <div role="status" className="min-h-14 rounded-md border border-line bg-panel px-2.5 py-2">
      {problem && <p className="text-bad">{problem.message.replace(/^“\w+”/, field)}</p>}
      {value && <p>{value.when}</p>}
      {value && <p className="pt-0.5 text-xs text-muted">Next, in your time: {listMoments(value.next)}</p>}
    </div>
  );
}

export function ZoneField({ edits: { bind } }: { edits: FormEdits }): ReactNode {
  const zones = useId();
  return (
    <>
      <Field name="time_zone" label="Time zone">
        {(control) => <input {...control} list={zones} placeholder="This machine’s" {...bind('time_zone')} />}
      </Field>
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

export function TimingFields({ edits }: { edits: FormEdits }): ReactNode {
  const { values, bind } = edits;
  return (
    <div className="space-y-2">
      <div className="grid grid-cols-3 gap-3 narrow:grid-cols-2 narrow:*:first:col-span-2">
        <Field name="kind" label="When">
          {(control) => (
            <select {...control} {...bind('kind')}>
              {Object.entries(KINDS).map(([kind, label]) => (
                <option key={kind} value={kind}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
        {values.kind === 'interval' && (
          <>
            <Field name="every_seconds" label="Every">
              {(control) => <input {...control} type="number" min="0" step="any" {...bind('count')} />}
            </Field>
            <Field name="unit" label="Unit">
              {(control) => (
                <select {...control} {...bind('unit')}>
                  {Object.keys(TIME_UNITS).map((unit) => (
                    <option key={unit} value={unit}>
                      {values.count === '1' ? unit : `${unit}s`}
                    </option>
                  ))}
                </select>
              )}
            </Field>
          </>
        )}
        {values.kind === 'cron' && (
          <>
            <Field name="cron" label="Cron expression" help="min hour day month weekday">
              {(control) => (
                <input {...control} className={`${CONTROL} font-mono`} spellCheck={false} {...bind('cron')} />
              )}
            </Field>
            <ZoneField edits={edits} />
          </>
        )}
      </div>
      {values.kind !== 'woken' && <Preview values={values} />}
    </div>
  );
}
