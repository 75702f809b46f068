import type { ReactNode } from 'react';
import { describeSource } from '../../../shared/install.ts';
import { splitModel } from '../../../shared/models.ts';
import { PERMISSION_MODES, PERMISSION_SUMMARIES } from '../../../shared/permissions.ts';
import { TOOLS } from '../../../shared/profile.ts';
import type { ThinkingLevel } from '../../../shared/thinking.ts';
import { useTopic } from '../../pier.ts';
import { Group, Radios, Ticks } from '../../ui/choices.tsx';
import { Field, Form } from '../../ui/form.tsx';
import { capitalized } from '../../ui/format.ts';
import { FolderField, ModelField } from '../common-fields.tsx';
import { type TabProps, useProfileForm } from './use-profile-form.ts';

const MODES = PERMISSION_MODES.map((value) => ({
  value,
  label: capitalized(value),
  summary: PERMISSION_SUMMARIES[value],
}));

interface SelectProps {
  value: string;
  onChange(event: { target: { value: string } }): void;
}

function ThinkingField({ model, ...select }: SelectProps & { model: string }): ReactNode {
  const { gateway, id } = splitModel(model);
  const models = useTopic('gateways')?.find((candidate) => candidate.id === gateway)?.models;
  const levels: string[] = models?.find((candidate) => candidate.id === id)?.thinking ?? [];
  const isLacking = select.value !== '' && levels.length > 0 && !levels.includes(select.value);
  return (
    <Field
      name="thinking"
      label="Thinking"
      help={isLacking ? 'This model lacks that level, so pi takes the nearest.' : undefined}
    >
      {(control) => (
        <select {...control} {...select}>
          <option value="">{levels.join() === 'off' ? 'This model does not think' : 'pi’s default'}</option>
          {[...new Set([...(levels.length > 1 ? levels : []), select.value])].filter(Boolean).map((level) => (
            <option key={level} value={level}>
              {capitalized(level)}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

function InstallField(select: SelectProps): ReactNode {
  const installs = useTopic('installs') ?? [];
  const usable = installs.filter(({ id, problem }) => !problem || id === select.value);
  const fallback = installs.find(({ isDefault }) => isDefault);
  const chosen = select.value ? installs.find(({ id }) => id === select.value) : fallback;
  return (
    <Field name="pi" label="Install" help={chosen?.source === 'found' ? chosen.id : undefined}>
      {(control) => (
        <select {...control} {...select}>
          <option value="">The default{fallback && ` (pi ${fallback.version})`}</option>
          {usable.map((install) => (
            <option key={install.id} value={install.id}>
              pi {install.version} · {describeSource(install, installs)}
            </option>
          ))}
          {select.value && !chosen && <option>{select.value}</option>}
        </select>
      )}
    </Field>
  );
}

export function GeneralTab({ profile }: TabProps): ReactNode {
  const { model, thinking = '', cwd = '', permissions, tools, pi = '' } = profile;
  const { values, set, bind, save } = useProfileForm(
    profile,
    { model, thinking, cwd, permissions, tools, pi },
    (form) => ({
      ...form,
      model: form.model.trim() || null,
      thinking: (form.thinking as ThinkingLevel) || null,
      cwd: form.cwd.trim() || null,
      pi: form.pi || null,
    }),
  );
  return (
    <Form fields={['model', 'cwd', 'pi']} submitLabel="Save" onSubmit={save}>
      <ModelField
        profile={profile.name}
        models={profile.models}
        value={values.model}
        onChange={(text) => set('model', text)}
      />
      <div className="grid grid-cols-2 gap-3">
        <ThinkingField model={values.model} {...bind('thinking')} />
        <InstallField {...bind('pi')} />
      </div>
      <FolderField value={values.cwd} onChange={(text) => set('cwd', text)} />
      <Radios
        label="Permissions"
        options={MODES}
        value={values.permissions}
        onChange={(mode) => set('permissions', mode)}
      />
      <Group label="Tools">
        <Ticks all={TOOLS} chosen={values.tools} onChange={(chosen) => set('tools', chosen)} />
      </Group>
    </Form>
  );
}
