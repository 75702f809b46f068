import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Budget, explainUnpriced, LIMITS, type LimitName } from '../../shared/budget.ts';
import { type PartProps, useProfileForm } from '../profiles/parts/use-profile-form.ts';
import { Field, Form } from '../ui/form.tsx';
import { Remark } from '../ui/remark.tsx';
import { DailyUse } from './daily-use.tsx';
import { LIMIT_LABELS } from './limit-labels.ts';
import { useStandings } from './use-standings.ts';

type Texts = Record<LimitName, string>;

function budgetOf(texts: Texts): Budget | null {
  const limits = Object.entries(texts).flatMap(([name, text]) => (text ? [[name, Number(text)]] : []));
  return limits.length > 0 ? Object.fromEntries(limits) : null;
}

export function BudgetForm({ profile }: PartProps): ReactNode {
  const budget = Object.fromEntries(LIMITS.map(({ name }) => [name, String(profile.budget?.[name] ?? '')])) as Texts;
  const { values, set, save } = useProfileForm(profile, { budget }, (form) => ({ budget: budgetOf(form.budget) }));
  const standing = useStandings().find((candidate) => candidate.profile === profile.name);
  const unpriced = values.budget.daily_cost || values.budget.run_cost ? (standing?.unpriced ?? []) : [];
  return (
    <Form fields={[]} submitLabel="Save" onSubmit={save}>
      <div className="space-y-2">
        <p className="text-muted">
          Pier warns near a limit, and at the limit sends no further request. A run is one prompt and all that it leads
          to.
        </p>
        <div className="grid grid-cols-2 gap-3 pt-1">
          {LIMITS.map(({ name, span, measure }) => {
            const limit = span === 'daily' ? profile.budget?.[name] : undefined;
            return (
              <Field key={name} name={name} label={LIMIT_LABELS[name]}>
                {(control) => (
                  <>
                    <input
                      {...control}
                      type="number"
                      min={measure === 'cost' ? '0.000001' : '1'}
                      step={measure === 'cost' ? 'any' : '1'}
                      placeholder="No limit"
                      value={values.budget[name]}
                      onChange={({ target }) => set('budget', { ...values.budget, [name]: target.value })}
                    />
                    {standing && limit && <DailyUse measure={measure} used={standing.today[measure]} limit={limit} />}
                  </>
                )}
              </Field>
            );
          })}
        </div>
      </div>
      {unpriced.length > 0 && (
        <Remark icon={<TriangleAlert className="text-warn" />}>{explainUnpriced(unpriced)}</Remark>
      )}
    </Form>
  );
}
