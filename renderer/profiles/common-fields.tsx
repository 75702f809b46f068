import type { ReactNode } from 'react';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/form.tsx';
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
  const { value: fallback } = useAnswer(
    async () => (value ? undefined : pier.call('profiles.defaultModel', { name: profile })),
    value === '',
  );
  return (
    <Field name="model" label="Model" help={value ? undefined : 'Left empty, pi’s default is pinned when you save.'}>
      {(control) => (
        <ModelBox
          {...control}
          models={models}
          value={value}
          placeholder={fallback ?? 'Asking pi…'}
          onChange={onChange}
        />
      )}
    </Field>
  );
}

export function FolderField({ value, host, onChange }: Props & { host?: string }): ReactNode {
  const browse = async (): Promise<void> => onChange((await pier.call('desktop.chooseFolder', {})) ?? value);
  return (
    <Field
      name="cwd"
      label="Folder"
      help={`Where its conversations start${host ? ` on ${host}` : ''}. Left empty, they start in a scratch folder.`}
    >
      {(control) => (
        <div className="flex items-center gap-2">
          <input
            {...control}
            value={value}
            placeholder="~/code/project"
            onChange={({ target }) => onChange(target.value)}
          />
          {!host && (
            <Button className="h-8" onClick={() => void browse()}>
              Browse…
            </Button>
          )}
        </div>
      )}
    </Field>
  );
}
