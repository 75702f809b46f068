import type { ReactNode } from 'react';
import { PERMISSION_MODES, PERMISSION_SUMMARIES } from '../../shared/permissions.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { goTo, NEW, pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/form.tsx';
import { capitalized } from '../ui/format.ts';
import { useEdits } from '../ui/use-edits.ts';
import { WithheldVariables } from './withheld-variables.tsx';

export function ProfileForm({ stored, models }: { stored?: ProfileView; models: string[] }): ReactNode {
  const { values, set, bind, reset } = useEdits(`profile ${stored?.name ?? NEW}`, {
    name: stored?.name ?? '',
    model: stored?.model ?? models[0] ?? '',
    cwd: stored?.cwd ?? '',
    permissions: stored?.permissions ?? 'ask',
    pass_env: stored?.pass_env ?? [],
  });

  const save = async (): Promise<void> => {
    const { name } = await pier.call(stored ? 'profiles.edit' : 'profiles.add', {
      ...values,
      cwd: values.cwd.trim() || undefined,
    });
    reset();
    goTo({ section: 'profiles', id: name });
  };
  const browse = async (): Promise<void> => set('cwd', (await pier.call('desktop.chooseFolder', {})) ?? values.cwd);

  return (
    <Form fields={['name', 'model', 'cwd']} submitLabel={stored ? 'Save' : 'Add profile'} onSubmit={save}>
      {!stored && (
        <Field name="name" label="Name">
          {(control) => <input {...control} {...bind('name')} autoFocus placeholder="work" />}
        </Field>
      )}
      <Field name="model" label="Model">
        {(control) => (
          <select {...control} {...bind('model')}>
            {[...new Set([...models, values.model])].map((model) => (
              <option key={model}>{model}</option>
            ))}
          </select>
        )}
      </Field>
      <Field
        name="cwd"
        label="Folder"
        help="Where its conversations start. Left empty, they start in a scratch folder."
      >
        {(control) => (
          <div className="flex items-center gap-2">
            <input {...control} {...bind('cwd')} placeholder="~/code/project" />
            <Button className="h-8" onClick={() => void browse()}>
              Browse…
            </Button>
          </div>
        )}
      </Field>
      <fieldset>
        <legend className="mb-1.5 font-medium">Permissions</legend>
        <div className="divide-y divide-line overflow-hidden rounded-md border border-edge bg-raised">
          {PERMISSION_MODES.map((mode) => (
            <label key={mode} className="flex items-center gap-2.5 px-2.5 py-2 hover:bg-hover">
              <input
                type="radio"
                name="permissions"
                className="accent-accent"
                checked={mode === values.permissions}
                onChange={() => set('permissions', mode)}
              />
              <span className="w-9 shrink-0 font-medium">{capitalized(mode)}</span>
              <span className="text-muted">{PERMISSION_SUMMARIES[mode]}</span>
            </label>
          ))}
        </div>
      </fieldset>
      <WithheldVariables passed={values.pass_env} onChange={(names) => set('pass_env', names)} />
    </Form>
  );
}
