import { type ReactNode, useState } from 'react';
import { PierError } from '../../shared/problem.ts';
import type { SavedAction } from '../../shared/tasks.ts';
import { pier } from '../pier.ts';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';

const BLANK: SavedAction = { name: '', prompt: '', schema: '{ "type": "string" }' };

interface Props {
  stored?: SavedAction;
  /** The names of the profile's actions. */
  taken: string[];
  onSave(action: SavedAction): Promise<unknown>;
  onClose(): void;
}

export function ActionDialog({ stored, taken, onSave, onClose }: Props): ReactNode {
  const [action, setAction] = useState(stored ?? BLANK);
  const bind = (
    field: 'name' | 'prompt' | 'schema',
  ): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: action[field],
    onChange: ({ target }) => setAction({ ...action, [field]: target.value }),
  });
  const save = async (): Promise<void> => {
    const name = action.name.trim();
    if (name !== stored?.name && taken.includes(name))
      throw new PierError({
        code: 'invalid',
        message: 'Another action has this name.',
        hint: 'Choose a new one.',
        field: 'name',
      });
    await pier.call('tasks.checkAction', action);
    await onSave(action);
    onClose();
  };

  return (
    <Dialog title={stored ? `Action ${stored.name}` : 'New action'} onClose={onClose}>
      <DialogBody>
        <Form fields={['name', 'prompt', 'schema']} submitLabel={stored ? 'Save' : 'Add action'} onSubmit={save}>
          <Field name="name" label="Name">
            {(control) => <input {...control} {...bind('name')} placeholder="Fix spelling" />}
          </Field>
          <Field name="prompt" label="Prompt" help="The clipboard’s text follows it.">
            {(control) => (
              <textarea
                {...control}
                {...bind('prompt')}
                className={`${control.className} block resize-none`}
                rows={3}
                placeholder="Correct the spelling, and change nothing else."
              />
            )}
          </Field>
          <Field
            name="schema"
            label="Schema"
            help="The JSON Schema that the result must fit. A string is copied as plain text."
          >
            {(control) => (
              <textarea
                {...control}
                {...bind('schema')}
                className={`${control.className} block resize-none font-mono text-xs`}
                rows={8}
              />
            )}
          </Field>
        </Form>
      </DialogBody>
    </Dialog>
  );
}
