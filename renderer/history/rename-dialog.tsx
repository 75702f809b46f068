import { type ReactNode, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { pier } from '../pier.ts';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

export function RenameDialog({ summary, onClose }: { summary: ConversationSummary; onClose(): void }): ReactNode {
  const [title, setTitle] = useState(summary.title);
  const rename = (): Promise<void> => pier.call('history.rename', { conversation: summary.id, title }).then(onClose);
  return (
    <FormDialog title="Rename conversation" onClose={onClose} fields={['title']} submitLabel="Rename" onSubmit={rename}>
      <Field name="title" label="Title" help="Leave it empty to go back to the original.">
        {(control) => (
          <input
            {...control}
            value={title}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTitle(target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
