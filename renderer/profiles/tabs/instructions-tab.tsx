import type { ReactNode } from 'react';
import { PersonalityEditor } from '../../guard/personality-editor.tsx';
import { Field, Form } from '../../ui/form.tsx';
import { type TabProps, useProfileForm } from './use-profile-form.ts';

const FIELDS = [
  {
    name: 'instructions',
    label: 'Add to pi’s prompt',
    placeholder: 'Run the tests before you say that you are done.',
    help: 'Those of your own pi, if it is followed, and of a trusted folder are added too.',
  },
  {
    name: 'base_prompt',
    label: 'Replace pi’s prompt',
    placeholder: '',
    help: 'Left empty, pi’s own stays. A replacement loses pi’s advice on its tools, but keeps skills and AGENTS.md.',
  },
] as const;

function PlainInstructions({ profile }: TabProps): ReactNode {
  const { instructions, base_prompt } = profile;
  const { bind, save } = useProfileForm(profile, { instructions, base_prompt }, (form) => form);
  return (
    <Form fields={FIELDS.map(({ name }) => name)} submitLabel="Save" onSubmit={save}>
      {FIELDS.map(({ placeholder, ...field }) => (
        <Field key={field.name} {...field}>
          {(control) => (
            <textarea
              {...control}
              {...bind(field.name)}
              placeholder={placeholder}
              className={`${control.className} block field-sizing-content max-h-96 min-h-32 resize-none`}
            />
          )}
        </Field>
      ))}
    </Form>
  );
}

export function InstructionsTab({ profile }: TabProps): ReactNode {
  return profile.guard ? <PersonalityEditor profile={profile} /> : <PlainInstructions profile={profile} />;
}
