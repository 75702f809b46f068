import { lazy, type ReactNode, Suspense } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { chordLabel } from '../ui/kbd.tsx';
import { SHORTCUTS } from '../ui/shortcuts.ts';
import { SwitchRow } from './setting-row.tsx';

const VoiceForm = lazy(async () => ({ default: (await import('../voice/voice-form.tsx')).VoiceForm }));

export function VoiceField({ voice }: Pick<Settings, 'voice'>): ReactNode {
  const turn = (isOn: boolean): Promise<void> => pier.call('voice.set', { isOn });
  useAction(`Switch voice ${voice.isOn ? 'off' : 'on'}`, () => void turn(!voice.isOn));
  return (
    <>
      <SwitchRow
        label="Voice"
        help={`Hear replies, and dictate with ${chordLabel(SHORTCUTS.talk)}. The microphone is open only while you record.`}
        isOn={voice.isOn}
        onChange={turn}
      />
      <Suspense>{voice.isOn && <VoiceForm voice={voice} />}</Suspense>
    </>
  );
}
