import { type ReactNode, useState } from 'react';
import { resultText, type SavedAction } from '../../shared/tasks.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { CONTROL, Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { reveal } from '../ui/reveal.ts';
import { TextArea } from '../ui/text-area.tsx';
import { useJob } from '../ui/use-job.ts';

interface Props {
  profile: string;
  action: SavedAction;
  onClose(): void;
}

export function TryDialog({ profile, action, onClose }: Props): ReactNode {
  const [input, setInput] = useState('');
  const [result, setResult] = useState<string>();
  const job = useJob<never>();
  const run = async (): Promise<void> => {
    setResult(undefined);
    const answer = await job.run((options) =>
      pier.call('tasks.runAction', { profile, action: action.name, input }, options),
    );
    if (answer) setResult(resultText(answer.value));
  };

  return (
    <FormDialog title={`Try ${action.name}`} onClose={onClose} fields={['input']} submitLabel="Run" onSubmit={run}>
      <Field name="input" label="Text" help="In place of the clipboard’s.">
        {(control) => (
          <TextArea {...control} rows={4} value={input} onChange={({ target }) => setInput(target.value)} />
        )}
      </Field>
      {job.isRunning && <Busy onCancel={job.cancel}>Waiting for the model…</Busy>}
      {result !== undefined && (
        <div ref={reveal} className="scroll-mb-5 space-y-1.5">
          <div className="flex items-center justify-between">
            <p role="status" className="font-medium">
              Result
            </p>
            <CopyButton text={result} label="Copy" />
          </div>
          <TextArea isCode readOnly aria-label="Result" className={CONTROL} value={result} />
        </div>
      )}
    </FormDialog>
  );
}
