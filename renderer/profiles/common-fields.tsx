import type { ReactNode } from 'react';
import { pier } from '../pier.ts';
import { Field } from '../ui/form.tsx';
import { PathInput } from '../ui/path-input.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { ModelBox } from './model-box.tsx';

interface Props {
  value: string;
  onChange(value: string): void;
}

export function ModelField({
  profile,
  models,
  value,
  onChange,
}: Props & { profile?: string; models: string[] }): ReactNode {
  // Asking starts a pi, so it waits until the answer is needed.
  const { value: fallback, problem } = useAnswer(
    async () => (value ? undefined : pier.call('profiles.defaultModel', { name: profile })),
    value === '',
  );
  return (
    <Field name="model" label="Model" help={value ? undefined : 'Left empty, pi’s default is filled in when you save.'}>
      {(control) => (
        <ModelBox
          {...control}
          models={models}
          value={value}
          placeholder={fallback ?? (problem ? 'gateway/model' : 'Asking pi…')}
          onChange={onChange}
        />
      )}
    </Field>
  );
}

export function FolderField({ value, host, onChange }: Props & { host?: string }): ReactNode {
  return (
    <Field
      name="cwd"
      label="Folder"
      help={`Where its conversations start${host ? ` on ${host}` : ''}. Left empty, they start in a scratch folder.`}
    >
      {(control) => (
        <PathInput
          {...control}
          browses={host ? undefined : 'Folder'}
          value={value}
          placeholder="~/code/project"
          onChange={onChange}
        />
      )}
    </Field>
  );
}
