import type { ReactNode } from 'react';
import { useTopic } from '../../pier.ts';
import { Group, Tick } from '../../ui/choices.tsx';
import { EntryRows, filledRows } from '../../ui/entry-rows.tsx';
import { Form } from '../../ui/form.tsx';
import { type TabProps, useProfileForm } from './use-profile-form.ts';

export const VARIABLES_HELP =
  'A secret is kept in the keychain, but the agent can read this like any variable. A plain value may use $NAME; write $$ for a $.';

function Withheld({ passed, onChange }: { passed: string[]; onChange(passed: string[]): void }): ReactNode {
  const names = [...new Set([...(useTopic('withheld') ?? []), ...passed])];
  const help =
    names.length > 0
      ? 'These of yours look like credentials, so pi does not get them. Tick one to pass it on.'
      : 'None of your variables looks like a credential, so pi gets them all.';
  return (
    <Group label="Withheld variables" help={help}>
      {names.map((name) => (
        <Tick
          key={name}
          isOn={passed.includes(name)}
          onChange={(isOn) => onChange(isOn ? [...passed, name] : passed.filter((other) => other !== name))}
        >
          <span className="font-mono text-xs">{name}</span>
          {passed.includes(name) && <span className="text-xs text-warn">The agent can read this</span>}
        </Tick>
      ))}
    </Group>
  );
}

export function VariablesTab({ profile }: TabProps): ReactNode {
  const { env, pass_env } = profile;
  const { values, set, save } = useProfileForm(profile, { env, pass_env }, (form) => ({
    ...form,
    env: filledRows(form.env),
  }));
  return (
    <Form fields={[]} submitLabel="Save" onSubmit={save}>
      <Group label="Variables" help={VARIABLES_HELP}>
        <EntryRows takesReferences kind="variable" entries={values.env} onChange={(entries) => set('env', entries)} />
      </Group>
      <Withheld passed={values.pass_env} onChange={(names) => set('pass_env', names)} />
    </Form>
  );
}
