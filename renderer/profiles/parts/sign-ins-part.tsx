import type { ReactNode } from 'react';
import { SignInButton } from '../../sign-in/sign-in-dialog.tsx';
import { Radios } from '../../ui/choices.tsx';
import { Form } from '../../ui/form.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

const LOGINS = [
  { value: 'shared', label: 'Shared', summary: 'With other profiles, where their pi can do that safely' },
  { value: 'own', label: 'Its own', summary: 'For a second account with the same provider' },
] as const;

export function SignInsPart({ profile }: PartProps): ReactNode {
  const { name, logins } = profile;
  const { values, set, save } = useProfileForm(profile, { logins }, (form) => form);
  return (
    <>
      {/* A sign-in goes where the saved profile keeps them. */}
      <SignInButton profile={name} disabled={values.logins !== logins} />
      <Form fields={[]} submitLabel="Save" onSubmit={save}>
        <Radios
          label="Its sign-ins are"
          options={[...LOGINS]}
          value={values.logins}
          onChange={(choice) => set('logins', choice)}
        />
      </Form>
    </>
  );
}
