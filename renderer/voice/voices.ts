import { PierError } from '../../shared/problem.ts';
import type { VoiceSettings } from '../../shared/voice.ts';
import { pier } from '../pier.ts';
import type { Prepare } from './speech-queue.ts';

/** With no voices, some systems never say so, and espeak-ng takes seconds to list its own. */
const VOICES_PATIENCE_MS = 12_000;

function speechProblem(message: string, hint: string, details?: string): PierError {
  return new PierError({ code: 'not_found', message, hint, details, place: { section: 'settings' } });
}

let listed: Promise<void> | undefined;

function whenListed(): Promise<void> {
  listed ??= new Promise((resolve) => {
    const check = (): void => void (speechSynthesis.getVoices().length > 0 && resolve());
    speechSynthesis.addEventListener('voiceschanged', check);
    setTimeout(resolve, VOICES_PATIENCE_MS);
    check();
  });
  return listed;
}

export async function systemVoices(): Promise<SpeechSynthesisVoice[]> {
  await whenListed();
  const voices = speechSynthesis.getVoices();
  if (voices.length > 0) return voices;
  const remedy = navigator.platform.startsWith('Linux')
    ? 'Install `speech-dispatcher` and `espeak-ng` and restart Pier'
    : 'Add one in the system’s settings';
  throw speechProblem('This system has no voice to speak with.', `${remedy}, or speak through a gateway.`);
}

function bySystem(name: string): Prepare {
  void whenListed(); // While the model thinks.
  return async (text, signal) => {
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.voice = (await systemVoices()).find((voice) => voice.name === name) ?? null;
    utterance.lang = utterance.voice?.lang ?? navigator.language;
    return () =>
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => {
          speechSynthesis.cancel();
          resolve();
        });
        utterance.onend = () => resolve();
        utterance.onerror = ({ error }) =>
          reject(speechProblem('The system’s voice failed.', 'Choose another voice, or a gateway.', error));
        speechSynthesis.speak(utterance);
      });
  };
}

let output: AudioContext | undefined;

const byGateway: Prepare = async (text, signal) => {
  const bytes = await pier.call('voice.synthesize', { text }, { signal });
  output ??= new AudioContext();
  const context = output;
  const buffer = await context.decodeAudioData(bytes.slice().buffer).catch(() => {
    throw speechProblem('The gateway’s answer is not audio.', 'Check its speech model in Settings.');
  });
  return () =>
    new Promise((resolve) => {
      const source = new AudioBufferSourceNode(context, { buffer });
      source.onended = () => resolve();
      signal.addEventListener('abort', () => source.stop());
      source.connect(context.destination);
      source.start();
      void context.resume();
    });
};

/** Lets go of the sound device, which would otherwise keep the machine awake. */
export function restOutput(): void {
  void output?.suspend();
}

export function voiceFor({ speech, systemVoice }: Pick<VoiceSettings, 'speech' | 'systemVoice'>): Prepare {
  return speech === 'gateway' ? byGateway : bySystem(systemVoice);
}
