import type { ReactNode } from 'react';
import { describeSource } from '../../../shared/install.ts';
import { splitModel } from '../../../shared/models.ts';
import { PERMISSION_MODES, PERMISSION_SUMMARIES } from '../../../shared/permissions.ts';
import { parseRules } from '../../../shared/rules.ts';
import { capitalized } from '../../../shared/text.ts';
import type { ThinkingLevel } from '../../../shared/thinking.ts';
import { useTopic } from '../../pier.ts';
import { Group, Radios, Tick } from '../../ui/choices.tsx';
import { Field, Form } from '../../ui/form.tsx';
import { TextArea } from '../../ui/text-area.tsx';
import { mistakeIn, typedLines } from '../../ui/typed-text.ts';
import { FolderField, ModelField } from '../common-fields.tsx';
import { DefaultRow } from '../default-row.tsx';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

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

/** A mistake that is in the file already does not stand in the way of saving another field. */
function checkedRules(text: string, stored: string[]): string[] {
  const rules = typedLines(text);
  const [mistake] = parseRules(rules.filter((rule) => !stored.includes(rule))).mistakes;
  if (!mistake) return rules;
  throw mistakeIn('allow', `${mistake}.`);
}

function RulesField({ stored, ...area }: SelectProps & { stored: string[] }): ReactNode {
  const help = 'One rule a line: `bash(git status)`, `bash(npm test *)`, `write(docs/**)` or a tool’s name.';
  return (
    <Field name="allow" label="Always allowed" help={help}>
      {(control) => (
        <>
          <TextArea {...control} {...area} isCode placeholder="No rules yet" />
          {parseRules(stored).mistakes.map((mistake) => (
            <p key={mistake} className="text-xs wrap-anywhere text-bad">
              {mistake}. It allows nothing.
            </p>
          ))}
        </>
      )}
    </Field>
  );
}

export function GeneralPart({ profile }: PartProps): ReactNode {
  const { model, thinking = '', cwd = '', permissions, pi = '', allow, history } = profile;
  const { values, set, bind, save } = useProfileForm(
    profile,
    { model, thinking, cwd, permissions, pi, allow: allow.join('\n'), history },
    (form) => ({
      ...form,
      model: form.model.trim() || null,
      thinking: (form.thinking as ThinkingLevel) || null,
      cwd: form.cwd.trim() || null,
      pi: form.pi || null,
      allow: checkedRules(form.allow, allow),
    }),
  );
  return (
    <>
      <DefaultRow name={profile.name} />
      <Form fields={['model', 'cwd', 'pi', 'allow']} submitLabel="Save" onSubmit={save}>
        <ModelField
          profile={profile.name}
          models={profile.models}
          value={values.model}
          onChange={(text) => set('model', text)}
        />
        <div className="grid gap-3 grid-cols-2 narrow:grid-cols-1">
          <ThinkingField model={values.model} {...bind('thinking')} />
          <InstallField {...bind('pi')} />
        </div>
        <FolderField value={values.cwd} host={profile.ssh?.host} onChange={(text) => set('cwd', text)} />
        <Radios
          label="Permissions"
          options={MODES}
          value={values.permissions}
          onChange={(mode) => set('permissions', mode)}
        />
        <RulesField stored={allow} {...bind('allow')} />
        <Group label="History">
          <Tick isOn={values.history} onChange={(isOn) => set('history', isOn)}>
            Keep conversations
          </Tick>
        </Group>
      </Form>
    </>
  );
}
