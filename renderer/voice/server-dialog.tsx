import { type ReactNode, useState } from 'react';
import { pier } from '../pier.ts';
import { Group, Tick } from '../ui/choices.tsx';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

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
    <FormDialog
      title="Add a speech server"
      onClose={onClose}
      fields={['baseUrl', 'key']}
      submitLabel="Add"
      onSubmit={add}
    >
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
    </FormDialog>
  );
}
