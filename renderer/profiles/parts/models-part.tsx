import type { ReactNode } from 'react';
import { useTopic } from '../../pier.ts';
import { Group, Tick, Ticks } from '../../ui/choices.tsx';
import { Form } from '../../ui/form.tsx';
import { ModelList } from '../model-list.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

interface ChoiceProps {
  /** `null` for all. */
  value: string[] | null;
  onChange(value: string[] | null): void;
}

function GatewayChoice({ value, onChange }: ChoiceProps): ReactNode {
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

export function ModelsPart({ profile }: PartProps): ReactNode {
  const { fallback_models, cycle_models, gateways = null } = profile;
  const { values, set, save } = useProfileForm(profile, { fallback_models, cycle_models, gateways }, (form) => form);
  return (
    <Form fields={['fallback_models', 'cycle_models']} submitLabel="Save" onSubmit={save}>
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
    </Form>
  );
}
