import { z } from 'zod';
import { endpointSchema } from '../gateway.ts';
import { nameSchema } from '../name.ts';
import {
  type Cue,
  type KeyOffer,
  MAX_RECORDING_SECONDS,
  MAX_UTTERANCE,
  NARRATIONS,
  RECORDING_RATE,
  SPEECH_SOURCES,
} from '../voice.ts';
import { method, nothing } from './method.ts';

const name = z.string().trim().max(200);
const gateway = nameSchema.or(z.literal(''));
/** Two bytes a sample, and a second to spare. */
const MAX_RECORDING_BYTES = (MAX_RECORDING_SECONDS + 1) * RECORDING_RATE * 2;

export const voiceChangesSchema = z
  .object({
    isOn: z.boolean(),
    speech: z.enum(SPEECH_SOURCES),
    systemVoice: name,
    speechGateway: gateway,
    speechModel: name,
    speechVoice: name,
    narration: z.enum(NARRATIONS),
    dictationGateway: gateway,
    dictationModel: name,
    sendsAtOnce: z.boolean(),
  })
  .partial();

export const voiceMethods = {
  'voice.set': method()('windows', voiceChangesSchema),
  /** What to say of a conversation from now on, for as long as the caller is the window that the user is at. */
  'voice.listen': method<void, Cue>()('windows', z.object({ conversation: nameSchema })),
  /** Silences every window until the next prompt. */
  'voice.hush': method()('windows', nothing),
  'voice.synthesize': method<Uint8Array>()('windows', z.object({ text: z.string().min(1).max(MAX_UTTERANCE) })),
  'voice.transcribe': method<string>()(
    'windows',
    z.object({
      wav: z
        .instanceof(Uint8Array)
        .refine(({ length }) => length <= MAX_RECORDING_BYTES, `is longer than ${MAX_RECORDING_SECONDS} seconds`),
    }),
  ),
  'voice.offers': method<KeyOffer[]>()('windows', nothing),
  'voice.acceptOffer': method()('windows', z.object({ vendor: z.string() })),
  /** Makes a gateway with no chat models, and chooses it. */
  'voice.addServer': method()(
    'windows',
    endpointSchema.pick({ baseUrl: true, key: true }).extend({ speaks: z.boolean(), transcribes: z.boolean() }),
  ),
};
