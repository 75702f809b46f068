import type { ReactNode } from 'react';
import type { SavedAction } from '../../shared/tasks.ts';
import { pier } from '../pier.ts';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { TextArea } from '../ui/text-area.tsx';
import { mistakeIn } from '../ui/typed-text.ts';
import { useTexts } from '../ui/use-texts.ts';

const BLANK: SavedAction = { name: '', prompt: '', schema: '{ "type": "string" }' };

interface Props {
  stored?: SavedAction;
  /** The names of the profile's actions. */
  taken: string[];
  onSave(action: SavedAction): Promise<unknown>;
  onClose(): void;
}

export function ActionDialog({ stored, taken, onSave, onClose }: Props): ReactNode {
  const [texts, bind] = useTexts<'name' | 'prompt' | 'schema'>(stored ?? BLANK);
  const action = { ...stored, ...texts };
  const save = async (): Promise<void> => {
    const name = action.name.trim();
    if (name !== stored?.name && taken.includes(name))
      throw mistakeIn('name', 'Another action has this name.', 'Choose a new one.');
    await pier.call('tasks.checkAction', action);
    await onSave(action);
    onClose();
  };

  return (
    <FormDialog
      title={stored ? `Edit ${stored.name}` : 'New action'}
      onClose={onClose}
      fields={['name', 'prompt', 'schema']}
      submitLabel={stored ? 'Save' : 'Add action'}
      onSubmit={save}
    >
      <Field name="name" label="Name">
        {(control) => <input {...control} {...bind('name')} placeholder="Fix spelling" />}
      </Field>
      <Field name="prompt" label="Prompt" help="The clipboard’s text follows it.">
        {(control) => (
          <TextArea
            {...control}
            {...bind('prompt')}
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
        {(control) => <TextArea {...control} {...bind('schema')} isCode rows={4} />}
      </Field>
    </FormDialog>
  );
}
