import { useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import type { Cue, VoiceSettings } from '../../shared/voice.ts';
import { pier } from '../pier.ts';
import { SpeechQueue } from './speech-queue.ts';
import { restOutput, voiceFor } from './voices.ts';

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

interface Options {
  voice: VoiceSettings;
  conversation: ConversationSnapshot | undefined;
  /** The microphone is open, and would hear it. */
  isMuted: boolean;
  onFailure(error: unknown): void;
}

/** Speaks a conversation while its window is in sight. Returns whether it is speaking. */
export function useSpeech({ voice, conversation, isMuted, onFailure }: Options): boolean {
  const { speech, systemVoice } = voice;
  const isHidden = useSyncExternalStore(onVisibility, () => document.hidden);
  const id = isHidden || speech === 'off' ? undefined : conversation?.id;
  const [isSpeaking, setSpeaking] = useState(false);

  // A voice that has failed is tried again with the next turn, and not with each sentence.
  const hasFailed = useRef(false);
  const isRunning = conversation?.transcript.running;
  useEffect(() => {
    if (isRunning) hasFailed.current = false;
  }, [isRunning]);
  const fail = useEffectEvent((error: unknown) => {
    hasFailed.current = true;
    onFailure(error);
  });
  const admits = useEffectEvent((cue: Cue) => cue.type !== 'say' || !(isMuted || hasFailed.current));

  useEffect(() => {
    if (!id) return undefined;
    const leaving = new AbortController();
    const { signal } = leaving;
    const onSpeaking = (isOn: boolean): void => {
      setSpeaking(isOn);
      if (!isOn) restOutput();
    };
    const queue = new SpeechQueue(voiceFor({ speech, systemVoice }), { onSpeaking, onFailure: fail });
    const onUpdate = (cue: Cue): void => void (!signal.aborted && admits(cue) && queue.take(cue));
    hasFailed.current = false;
    pier.call('voice.listen', { conversation: id }, { signal, onUpdate }).catch(fail);
    return () => {
      leaving.abort();
      queue.take({ type: 'silence' });
    };
  }, [id, speech, systemVoice]);
  return isSpeaking;
}
