import type { ReactNode } from 'react';
import type { Rotation } from '../../shared/rotation.ts';
import { type PartProps, useProfileForm } from '../profiles/parts/use-profile-form.ts';
import { Group } from '../ui/choices.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Sentence } from '../ui/problem-card.tsx';

const LIMITS = [
  { name: 'turns', label: 'Turns', step: '1' },
  { name: 'tokens', label: 'Tokens', step: '1' },
  { name: 'hours', label: 'Hours', step: 'any' },
] as const;

type Texts = Record<keyof Rotation, string>;

function rotationOf(texts: Texts): Rotation | null {
  const limits = Object.entries(texts).flatMap(([name, text]) => (Number(text) ? [[name, Number(text)]] : []));
  return limits.length > 0 ? Object.fromEntries(limits) : null;
}

export function RotationForm({ profile }: PartProps): ReactNode {
  const rotation = Object.fromEntries(
    LIMITS.map(({ name }) => [name, String(profile.rotation?.[name] || '')]),
  ) as Texts;
  const { values, set, save } = useProfileForm(profile, { rotation }, (form) => ({
    rotation: rotationOf(form.rotation),
  }));
  return (
    <Form fields={[]} submitLabel="Save" onSubmit={save}>
      <Group label="Named conversations">
        <p className="text-muted">
          <Sentence text="`pier run --conversation NAME` keeps one conversation for each name. At any of these limits a fresh one takes over, with a short note on the last." />
        </p>
        <div className="grid grid-cols-3 gap-3 pt-1">
          {LIMITS.map(({ name, label, step }) => (
            <Field key={name} name={name} label={label}>
              {(control) => (
                <input
                  {...control}
                  type="number"
                  min="0"
                  step={step}
                  placeholder="No limit"
                  value={values.rotation[name]}
                  onChange={({ target }) => set('rotation', { ...values.rotation, [name]: target.value })}
                />
              )}
            </Field>
          ))}
        </div>
      </Group>
    </Form>
  );
}
