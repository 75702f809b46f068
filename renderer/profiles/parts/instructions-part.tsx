import type { ReactNode } from 'react';
import { PersonalityEditor } from '../../guard/personality-editor.tsx';
import { Field, Form } from '../../ui/form.tsx';
import { TextArea } from '../../ui/text-area.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

const FIELDS = [
  {
    name: 'instructions',
    label: 'Add to pi’s prompt',
    placeholder: 'Run the tests before you say that you are done.',
    help: 'A trusted folder’s instructions are added too, and so are your own pi’s if this profile follows it.',
  },
  {
    name: 'base_prompt',
    label: 'Replace pi’s prompt',
    placeholder: '',
    help: 'Left empty, pi’s own stays. A replacement loses pi’s advice on its tools, but keeps skills and AGENTS.md.',
  },
] as const;

function PlainInstructions({ profile }: PartProps): ReactNode {
  const { instructions, base_prompt } = profile;
  const { bind, save } = useProfileForm(profile, { instructions, base_prompt }, (form) => form);
  return (
    <Form fields={FIELDS.map(({ name }) => name)} submitLabel="Save" onSubmit={save}>
      {FIELDS.map(({ placeholder, ...field }) => (
        <Field key={field.name} {...field}>
          {(control) => <TextArea {...control} {...bind(field.name)} rows={6} placeholder={placeholder} />}
        </Field>
      ))}
    </Form>
  );
}

export function InstructionsPart({ profile }: PartProps): ReactNode {
  return profile.guard ? <PersonalityEditor profile={profile} /> : <PlainInstructions profile={profile} />;
}
