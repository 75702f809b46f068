import { type ReactNode, useState } from 'react';
import { pier } from '../pier.ts';
import { Group, Tick } from '../ui/choices.tsx';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';

export function ServerDialog({ onAdded, onClose }: { onAdded(): void; onClose(): void }): ReactNode {
  const [baseUrl, setBaseUrl] = useState('');
  const [text, setText] = useState('');
  const [speaks, setSpeaks] = useState(true);
  const [transcribes, setTranscribes] = useState(true);
  const add = async (): Promise<void> => {
    const key = text ? ({ from: 'paste', text } as const) : undefined;
    await pier.call('voice.addServer', { baseUrl, key, speaks, transcribes });
    onAdded();
    onClose();
  };
  return (
    <Dialog title="Add a speech server" onClose={onClose}>
      <DialogBody>
        <Form fields={['baseUrl', 'key']} submitLabel="Add" isSilent onSubmit={add}>
          <Field name="baseUrl" label="URL" help="OpenAI-compatible, up to where `/audio` follows.">
            {(control) => (
              <input
                {...control}
                placeholder="http://localhost:8000/v1"
                value={baseUrl}
                onChange={({ target }) => setBaseUrl(target.value)}
              />
            )}
          </Field>
          <Field name="key" label="Key" help="Kept in the system keychain. A local server may need none.">
            {(control) => (
              <input {...control} type="password" value={text} onChange={({ target }) => setText(target.value)} />
            )}
          </Field>
          <Group label="Use it for">
            <Tick isOn={speaks} onChange={setSpeaks}>
              Speech
            </Tick>
            <Tick isOn={transcribes} onChange={setTranscribes}>
              Dictation
            </Tick>
          </Group>
        </Form>
      </DialogBody>
    </Dialog>
  );
}
