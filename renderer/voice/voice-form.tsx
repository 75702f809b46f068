import { type ReactNode, useState } from 'react';
import type { VoiceSettings } from '../../shared/voice.ts';
import { usualModelsAt, type VoiceModels } from '../../shared/voice-vendors.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier, useTopic } from '../pier.ts';
import { Tick } from '../ui/choices.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { Field, Form } from '../ui/form.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { TabForm, useEdits } from '../ui/use-edits.ts';
import { KeyOffers } from './key-offers.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { SystemVoiceField } from './system-voice-field.tsx';
import { restOutput, voiceFor } from './voices.ts';

const FORM = 'settings/voice';
const SPEECH = { system: 'With a system voice', gateway: 'Through a gateway', off: 'Not at all' };
const NARRATION = { off: 'Say nothing', brief: 'Say that work is under way', each: 'Name each tool' };

type Choice = 'speech' | 'narration' | 'speechGateway' | 'dictationGateway';

export function VoiceForm({ voice }: { voice: VoiceSettings }): ReactNode {
  const gateways = (useTopic('gateways') ?? []).filter(({ key }) => key !== 'pi');
  const { values, changed, bind, set, reset } = useEdits(FORM, voice);
  const [isAdding, setAdding] = useState(false);
  const trial = useAttempt();
  const save = (): Promise<void> => pier.call('voice.set', changed).then(reset);
  const tryVoice = async (): Promise<void> => {
    await save();
    const play = await voiceFor(values)('This is how replies will sound.', new AbortController().signal);
    await play().finally(restOutput);
  };

  const select = (name: Choice, label: string, options: Record<string, string>): ReactNode => (
    <Field name={name} label={label}>
      {(control) => (
        <select {...control} {...bind(name)}>
          {Object.entries(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
  const gatewayOptions = { '': 'None', ...Object.fromEntries(gateways.map(({ id }) => [id, id])) };
  const input = (name: keyof VoiceModels, label: string, gateway: string): ReactNode => {
    const usual = usualModelsAt(gateways.find(({ id }) => id === gateway)?.baseUrl ?? '');
    return (
      <Field name={name} label={label}>
        {(control) => <input {...control} {...bind(name)} placeholder={usual[name]} disabled={!gateway} />}
      </Field>
    );
  };

  return (
    <section aria-label="Voice settings" className="space-y-4 border-l-2 border-line pl-4">
      <KeyOffers onAccepted={reset} />
      <TabForm value={FORM}>
        <Form fields={Object.keys(voice)} submitLabel="Save" onSubmit={save}>
          <div className="grid grid-cols-2 gap-3 narrow:grid-cols-1">
            {select('speech', 'Speak replies', SPEECH)}
            {values.speech !== 'off' && select('narration', 'While tools run', NARRATION)}
          </div>
          {values.speech === 'system' && <SystemVoiceField {...bind('systemVoice')} />}
          {values.speech === 'gateway' && (
            <div className="grid grid-cols-3 gap-3 narrow:grid-cols-1">
              {select('speechGateway', 'Speech gateway', gatewayOptions)}
              {input('speechModel', 'Speech model', values.speechGateway)}
              {input('speechVoice', 'Its voice', values.speechGateway)}
            </div>
          )}
          <div className="grid grid-cols-2 gap-3 narrow:grid-cols-1">
            {select('dictationGateway', 'Dictation gateway', gatewayOptions)}
            {input('dictationModel', 'Dictation model', values.dictationGateway)}
          </div>
          <Tick isOn={values.sendsAtOnce} onChange={(isOn) => set('sendsAtOnce', isOn)}>
            Send what I dictate into an empty box without waiting for Enter
          </Tick>
          <div className="flex flex-wrap gap-2">
            <ActionButton
              action="Save and try the voice"
              disabled={values.speech === 'off'}
              aria-busy={trial.isBusy}
              onClick={() => trial.run(tryVoice)}
            >
              Save and try the voice
            </ActionButton>
            <ActionButton action="Add a speech server" onClick={() => setAdding(true)}>
              Add a speech server…
            </ActionButton>
          </div>
          {trial.problem && <FailureCard problem={trial.problem} />}
        </Form>
      </TabForm>
      {isAdding && <ServerDialog onAdded={reset} onClose={() => setAdding(false)} />}
    </section>
  );
}
