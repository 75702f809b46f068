import type { ReactNode } from 'react';
import { useTopic } from '../../pier.ts';
import { Group, Tick } from '../../ui/choices.tsx';
import { filledRows } from '../../ui/entry-rows.tsx';
import { Form } from '../../ui/form.tsx';
import { toggled } from '../../ui/toggled.ts';
import { VariablesGroup } from '../entry-groups.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

function Withheld({ passed, onChange }: { passed: string[]; onChange(passed: string[]): void }): ReactNode {
  const names = [...new Set([...(useTopic('withheld') ?? []), ...passed])];
  const help =
    names.length > 0
      ? 'These of yours look like credentials, so pi does not get them. Tick one to pass it on.'
      : 'None of your variables looks like a credential, so pi gets them all.';
  return (
    <Group label="Withheld variables" help={help}>
      {names.map((name) => (
        <Tick key={name} isOn={passed.includes(name)} onChange={(isOn) => onChange(toggled(names, passed, name, isOn))}>
          <span className="font-mono text-xs">{name}</span>
          {passed.includes(name) && <span className="text-xs text-warn">The agent can read this</span>}
        </Tick>
      ))}
    </Group>
  );
}

export function VariablesPart({ profile }: PartProps): ReactNode {
  const { env, pass_env } = profile;
  const { values, set, save } = useProfileForm(profile, { env, pass_env }, (form) => ({
    ...form,
    env: filledRows(form.env),
  }));
  return (
    <Form fields={[]} submitLabel="Save" onSubmit={save}>
      <VariablesGroup label="Its own variables" variables={values.env} onChange={(entries) => set('env', entries)} />
      <Withheld passed={values.pass_env} onChange={(names) => set('pass_env', names)} />
    </Form>
  );
}
