import type { ReactNode } from 'react';
import { joinWords } from '../../../shared/shell-words.ts';
import { Field, Form } from '../../ui/form.tsx';
import { splitWords } from '../command-words.ts';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

const HELP = 'Pier refuses those that would load code, widen trust, or change the mode, model or session.';

export function ArgumentsPart({ profile }: PartProps): ReactNode {
  const { bind, save } = useProfileForm(profile, { args: joinWords(profile.args) }, ({ args }) => ({
    args: splitWords(args, 'args'),
  }));
  return (
    <Form fields={['args']} submitLabel="Save" onSubmit={save}>
      <Field name="args" label="Extra arguments for pi" help={HELP}>
        {(control) => <input {...control} {...bind('args')} spellCheck={false} placeholder="--no-context-files" />}
      </Field>
    </Form>
  );
}
