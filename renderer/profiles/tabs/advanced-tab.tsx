import type { ReactNode } from 'react';
import { joinWords } from '../../../shared/shell-words.ts';
import { useTopic } from '../../pier.ts';
import { SignInButton } from '../../sign-in/sign-in-dialog.tsx';
import { Group, Radios, Tick, Ticks } from '../../ui/choices.tsx';
import { Field, Form } from '../../ui/form.tsx';
import { splitWords } from '../command-words.ts';
import { ModelList } from '../model-list.tsx';
import { type TabProps, useProfileForm } from './use-profile-form.ts';

const LOGINS = [
  { value: 'shared', label: 'Shared', summary: 'With other profiles, where their pi can do that safely' },
  { value: 'own', label: 'Its own', summary: 'For a second account with the same provider' },
] as const;

interface ListProps<List> {
  value: List;
  onChange(value: List): void;
}

function GatewayChoice({ value, onChange }: ListProps<string[] | null>): ReactNode {
  const all = [...new Set([...(useTopic('gateways') ?? []).map(({ id }) => id), ...(value ?? [])])];
  return (
    <Group label="Gateways">
      <Tick isOn={!value} onChange={(isOn) => onChange(isOn ? null : all)}>
        It may use every gateway
      </Tick>
      {value && <Ticks all={all} chosen={value} onChange={onChange} />}
    </Group>
  );
}

export function AdvancedTab({ profile }: TabProps): ReactNode {
  const { name, fallback_models, cycle_models, gateways = null, logins } = profile;
  const stored = {
    ...{ fallback_models, cycle_models, gateways, logins },
    args: joinWords(profile.args),
    timeout_seconds: String(profile.timeout_seconds ?? ''),
    grace_seconds: String(profile.grace_seconds),
  };
  const seconds = (text: string): number | null => (text ? Number(text) : null);
  const { values, set, bind, save } = useProfileForm(profile, stored, (form) => ({
    ...form,
    args: splitWords(form.args, 'args'),
    timeout_seconds: seconds(form.timeout_seconds),
    grace_seconds: seconds(form.grace_seconds),
  }));
  return (
    <Form
      fields={['fallback_models', 'cycle_models', 'args', 'timeout_seconds', 'grace_seconds']}
      submitLabel="Save"
      onSubmit={save}
    >
      <ModelList
        name="fallback_models"
        label="Fallback models"
        help="They answer, in this order, while the chosen model is down, rate-limited or out of quota."
        models={profile.models}
        value={values.fallback_models}
        onChange={(models) => set('fallback_models', models)}
      />
      <ModelList
        name="cycle_models"
        label="Cycling list"
        help="First in the quick prompt’s picker, and what Ctrl+P goes through in `pier pi`."
        models={profile.models}
        value={values.cycle_models}
        onChange={(models) => set('cycle_models', models)}
      />
      <GatewayChoice value={values.gateways} onChange={(ids) => set('gateways', ids)} />
      <div className="space-y-2">
        <Radios
          label="Sign-ins"
          options={[...LOGINS]}
          value={values.logins}
          onChange={(choice) => set('logins', choice)}
        />
        {/* A sign-in goes where the saved profile keeps them. */}
        <SignInButton profile={name} disabled={values.logins !== logins} />
      </div>
      <Field name="args" label="Extra arguments for pi">
        {(control) => <input {...control} {...bind('args')} placeholder="--no-context-files" />}
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field name="timeout_seconds" label="Time limit" help="Of a turn, in seconds.">
          {(control) => <input {...control} {...bind('timeout_seconds')} type="number" step="any" placeholder="None" />}
        </Field>
        <Field name="grace_seconds" label="Grace" help="Seconds for pi to obey a stop.">
          {(control) => <input {...control} {...bind('grace_seconds')} type="number" step="any" placeholder="5" />}
        </Field>
      </div>
    </Form>
  );
}
