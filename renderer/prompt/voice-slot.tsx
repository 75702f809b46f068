import { lazy, type ReactNode, Suspense } from 'react';
import { useTopic } from '../pier.ts';
import type { Sender } from './send-draft.ts';

const VoiceControls = lazy(async () => ({ default: (await import('../voice/voice-controls.tsx')).VoiceControls }));

/** While voice is off, this is all of it that a prompt box loads. */
export function VoiceSlot({ sender }: { sender: Sender }): ReactNode {
  const voice = useTopic('settings')?.voice;
  return <Suspense>{voice?.isOn && <VoiceControls key={sender.box} sender={sender} voice={voice} />}</Suspense>;
}
