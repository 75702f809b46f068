export const SPEECH_SOURCES = ['system', 'gateway', 'off'] as const;
export const NARRATIONS = ['off', 'brief', 'each'] as const;

export const MAX_RECORDING_SECONDS = 120;
/** What speech recognisers work at. */
export const RECORDING_RATE = 16_000;
/** Groq takes no more in one request, and a short text is answered sooner anywhere. */
export const MAX_UTTERANCE = 200;

/** A text that is empty is not chosen. */
export interface VoiceSettings {
  isOn: boolean;
  speech: (typeof SPEECH_SOURCES)[number];
  systemVoice: string;
  speechGateway: string;
  speechModel: string;
  speechVoice: string;
  narration: (typeof NARRATIONS)[number];
  dictationGateway: string;
  dictationModel: string;
  /** Whether what is dictated into an empty box is sent without Enter. */
  sendsAtOnce: boolean;
}

export const DEFAULT_VOICE: VoiceSettings = {
  isOn: false,
  speech: 'system',
  systemVoice: '',
  speechGateway: '',
  speechModel: '',
  speechVoice: '',
  narration: 'brief',
  dictationGateway: '',
  dictationModel: '',
  sendsAtOnce: false,
};

export interface Utterance {
  text: string;
  /** What it is a part of, by which it can be withdrawn. */
  topic: string;
  /** It goes ahead of all that waits. */
  isUrgent?: boolean;
}

/** The topic of tool narration, which is skipped when speech falls behind. */
export const TOOLS_TOPIC = 'tools';

/** What the main process tells the window that speaks. */
export type Cue = ({ type: 'say' } & Utterance) | { type: 'withdraw'; topic: string } | { type: 'silence' };

/** A key of the user's own pi that would do for voice. */
export interface KeyOffer {
  vendor: string;
  host: string;
}

/** Dictated words never start a `!` or `/` command. */
export function asPlainWords(heard: string): string {
  return heard.replace(/^[\s!/]+/, '').trimEnd();
}

/** After what is typed, unless that is a command, of which they would become a part. */
export function withDictation(typed: string, words: string): string {
  if (/^\s*[!/]/.test(typed)) return `${words}\n\n${typed}`;
  return /\S$/.test(typed) ? `${typed} ${words}` : typed + words;
}
