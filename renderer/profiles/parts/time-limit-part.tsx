import type { ReactNode } from 'react';
import { Field, Form } from '../../ui/form.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

const seconds = (text: string): number | null => (text ? Number(text) : null);

export function TimeLimitPart({ profile }: PartProps): ReactNode {
  const stored = {
    timeout_seconds: String(profile.timeout_seconds ?? ''),
    grace_seconds: String(profile.grace_seconds),
  };
  const { bind, save } = useProfileForm(profile, stored, (form) => ({
    timeout_seconds: seconds(form.timeout_seconds),
    grace_seconds: seconds(form.grace_seconds),
  }));
  return (
    <Form fields={Object.keys(stored)} submitLabel="Save" onSubmit={save}>
      <div className="grid gap-3 grid-cols-2 narrow:grid-cols-1">
        <Field name="timeout_seconds" label="Seconds for a turn" help="Then Pier asks pi to stop.">
          {(control) => (
            <input {...control} {...bind('timeout_seconds')} type="number" step="any" placeholder="No limit" />
          )}
        </Field>
        <Field name="grace_seconds" label="Seconds to obey a stop" help="Then Pier ends its process.">
          {(control) => <input {...control} {...bind('grace_seconds')} type="number" step="any" placeholder="5" />}
        </Field>
      </div>
    </Form>
  );
}
