import { type ReactNode, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { pier } from '../pier.ts';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';

export function RenameDialog({ summary, onClose }: { summary: ConversationSummary; onClose(): void }): ReactNode {
  const [title, setTitle] = useState(summary.title);
  const rename = (): Promise<void> => pier.call('history.rename', { conversation: summary.id, title }).then(onClose);
  return (
    <Dialog title="Rename conversation" onClose={onClose}>
      <DialogBody>
        <Form fields={['title']} submitLabel="Rename" onSubmit={rename}>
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
        </Form>
      </DialogBody>
    </Dialog>
  );
}
