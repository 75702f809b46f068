import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { pier } from '../pier.ts';
import { type Progress, record } from './record.ts';

type Stage = { name: 'idle' | 'opening' | 'transcribing' } | ({ name: 'recording' } & Progress);

export interface Dictation {
  stage: Stage;
  /** Resolves to the words, or to nothing if it was cancelled. */
  start(): Promise<string | undefined>;
  finish(): void;
  cancel(): void;
}

/** One recording at a time, which Escape cancels, and which does not outlast the window's being in sight. */
export function useDictation(): Dictation {
  const [stage, setStage] = useState<Stage>({ name: 'idle' });
  const current = useRef<{ finisher: AbortController; canceller: AbortController }>(undefined);
  const cancel = (): void => current.current?.canceller.abort();

  const start = async (): Promise<string | undefined> => {
    if (current.current) return undefined;
    const [finisher, canceller] = [new AbortController(), new AbortController()];
    const { signal } = canceller;
    current.current = { finisher, canceller };
    setStage({ name: 'opening' });
    try {
      const ended = AbortSignal.any([finisher.signal, signal]);
      const wav = await record(ended, (progress) => setStage({ name: 'recording', ...progress }));
      finisher.abort();
      signal.throwIfAborted();
      setStage({ name: 'transcribing' });
      const words = await pier.call('voice.transcribe', { wav }, { signal });
      return signal.aborted ? undefined : words;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      current.current = undefined;
      setStage({ name: 'idle' });
    }
  };

  // What has been said to the end is still transcribed.
  const cancelRecording = useEffectEvent(() => current.current?.finisher.signal.aborted || cancel());
  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || !current.current) return;
      event.preventDefault();
      cancel();
    };
    // Ahead of the Escape that hides the quick prompt.
    window.addEventListener('keydown', onKey, { capture: true, signal });
    document.addEventListener('visibilitychange', () => document.hidden && cancelRecording(), { signal });
    return () => {
      mounted.abort();
      cancelRecording();
    };
  }, []);

  return { stage, start, finish: () => current.current?.finisher.abort(), cancel };
}
