import type { VoiceSettings } from './voice.ts';

export type VoiceModels = Pick<VoiceSettings, 'speechModel' | 'speechVoice' | 'dictationModel'>;

export interface Vendor {
  /** As pi names the provider. */
  id: string;
  name: string;
  baseUrl: string;
  otherHost?: string;
  models: VoiceModels;
  /** Where it does not serve MP3. */
  speechFormat?: 'wav';
  /** It takes a recording as base64 in JSON, and not as a form. */
  takesJson?: boolean;
}

export const VENDORS: Vendor[] = [
  {
    id: 'openrouter',
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    models: { speechModel: 'hexgrad/kokoro-82m', speechVoice: 'af_heart', dictationModel: 'openai/whisper-1' },
    takesJson: true,
  },
  {
    id: 'venice',
    name: 'Venice',
    baseUrl: 'https://api.venice.ai/api/v1',
    models: { speechModel: 'tts-kokoro', speechVoice: 'af_heart', dictationModel: 'nvidia/parakeet-tdt-0.6b-v3' },
  },
  {
    id: 'groq',
    name: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    models: {
      speechModel: 'canopylabs/orpheus-v1-english',
      speechVoice: 'troy',
      dictationModel: 'whisper-large-v3-turbo',
    },
    speechFormat: 'wav',
  },
  {
    id: 'together',
    name: 'Together',
    baseUrl: 'https://api.together.ai/v1',
    otherHost: 'api.together.xyz',
    models: { speechModel: 'hexgrad/Kokoro-82M', speechVoice: 'af_heart', dictationModel: 'openai/whisper-large-v3' },
  },
];

/** OpenAI's names, which many local servers answer to. */
const USUAL_MODELS: VoiceModels = { speechModel: 'tts-1', speechVoice: 'alloy', dictationModel: 'whisper-1' };

export function vendorAt(url: string): Vendor | undefined {
  const host = URL.parse(url)?.host;
  return VENDORS.find(({ baseUrl, otherHost }) => host && [new URL(baseUrl).host, otherHost].includes(host));
}

/** What is asked for where the settings name nothing. */
export function usualModelsAt(url: string): VoiceModels {
  return vendorAt(url)?.models ?? USUAL_MODELS;
}
