import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { profilesUsing } from '../../shared/gateway-text.ts';
import { modelNames } from '../../shared/models.ts';
import { freeName } from '../../shared/name.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { TEMPLATE_NAMES, TEMPLATES, type TemplateName } from '../../shared/profile-templates.ts';
import { AddGatewayButton } from '../gateways/add-gateway-button.tsx';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { Radios } from '../ui/choices.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Field, Form } from '../ui/form.tsx';
import { useEdits } from '../ui/use-edits.ts';
import { UserPiOffer } from '../welcome/user-pi-offer.tsx';
import { FolderField, ModelField } from './common-fields.tsx';

const TEMPLATE_OPTIONS = TEMPLATE_NAMES.map((value) => ({ value, ...TEMPLATES[value] }));

function NewProfileForm({
  models,
  suggested,
  taken,
}: {
  models: string[];
  suggested: string;
  taken: string[];
}): ReactNode {
  const { values, set, bind, reset } = useEdits(`profile ${NEW}`, {
    name: '',
    template: 'coding' as TemplateName,
    model: suggested,
    cwd: '',
  });
  const add = async (): Promise<void> => {
    const { model, cwd } = values;
    const { name } = await pier.call('profiles.add', {
      ...values,
      model: model.trim() || null,
      cwd: cwd.trim() || null,
    });
    reset();
    goTo({ section: 'profiles', id: name });
  };
  return (
    <Form fields={['name', 'model', 'cwd']} submitLabel="Add profile" onSubmit={add}>
      <Field name="name" label="Name">
        {(control) => <input {...control} {...bind('name')} autoFocus placeholder={freeName('work', taken)} />}
      </Field>
      <Radios
        label="Template"
        options={TEMPLATE_OPTIONS}
        value={values.template}
        onChange={(name) => set('template', name)}
      />
      <ModelField models={models} value={values.model} onChange={(model) => set('model', model)} />
      <FolderField value={values.cwd} onChange={(cwd) => set('cwd', cwd)} />
    </Form>
  );
}

export function NewProfile({ profiles }: { profiles: ProfileView[] }): ReactNode {
  const gateways = useTopic('gateways');
  if (!gateways) return null;
  const modelsOf = (list: typeof gateways): string[] => list.flatMap(({ id, models }) => modelNames(id, models));
  if (modelsOf(gateways).length === 0) {
    return (
      <EmptyState
        icon={<Network />}
        title="A profile needs a model"
        text="Models come from gateways, so add one first."
      >
        <AddGatewayButton />
      </EmptyState>
    );
  }
  // Beside gateways that are in use, one that is not is most likely what this profile is for.
  const unused = gateways.filter(({ id }) => profilesUsing(id, profiles).length === 0);
  const [suggested = ''] = unused.length < gateways.length ? modelsOf(unused) : [];
  return (
    <>
      <DetailHeader title="New profile" />
      <DetailBody>
        <NewProfileForm models={modelsOf(gateways)} suggested={suggested} taken={profiles.map(({ name }) => name)} />
        <UserPiOffer />
      </DetailBody>
    </>
  );
}
