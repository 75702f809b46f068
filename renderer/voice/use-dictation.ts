import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { problemOf } from '../../shared/problem.ts';
import { pier } from '../pier.ts';
import { type Progress, record } from './record.ts';

export type Recording = Uint8Array<ArrayBuffer>;

type Stage = { name: 'idle' | 'opening' | 'transcribing' } | ({ name: 'recording' } & Progress);

export interface Dictation {
  stage: Stage;
  /** The last recording, if its transcription failed. */
  unheard: Recording | undefined;
  /** Records, unless it is given a recording. Resolves to the words, or to nothing if it was cancelled. */
  start(recording?: Recording): Promise<string | undefined>;
  finish(): void;
  cancel(): void;
}

/** One recording at a time, which Escape cancels, and which does not outlast the window's being in sight. */
export function useDictation(): Dictation {
  const [stage, setStage] = useState<Stage>({ name: 'idle' });
  const [unheard, setUnheard] = useState<Recording>();
  const current = useRef<{ finisher: AbortController; canceller: AbortController }>(undefined);
  const cancel = (): void => current.current?.canceller.abort();

  const start = async (recording?: Recording): Promise<string | undefined> => {
    if (current.current) return undefined;
    const [finisher, canceller] = [new AbortController(), new AbortController()];
    const { signal } = canceller;
    current.current = { finisher, canceller };
    setStage({ name: 'opening' });
    setUnheard(undefined);
    let wav = recording;
    try {
      const ended = AbortSignal.any([finisher.signal, signal]);
      wav ??= await record(ended, (progress) => setStage({ name: 'recording', ...progress }));
      finisher.abort();
      signal.throwIfAborted();
      setStage({ name: 'transcribing' });
      const words = await pier.call('voice.transcribe', { wav }, { signal });
      return signal.aborted ? undefined : words;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (problemOf(error).code !== 'invalid') setUnheard(wav); // One with no words would fare no better.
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

  return { stage, unheard, start, finish: () => current.current?.finisher.abort(), cancel };
}
