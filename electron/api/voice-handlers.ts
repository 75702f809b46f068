import type { voiceMethods } from '../../shared/methods/voice.ts';
import { DEFAULT_API_KIND } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import type { VoiceSettings } from '../../shared/voice.ts';
import { vendorAt } from '../../shared/voice-vendors.ts';
import type { Core } from '../core.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import { AudioEndpoints } from '../voice/audio-endpoints.ts';
import { findPiKeys, type PiKey } from '../voice/pi-keys.ts';
import type { Handlers } from './connection.ts';

type Changes = Partial<VoiceSettings>;

const speakingOn = (id: string): Changes => ({
  speech: 'gateway',
  speechGateway: id,
  speechModel: '',
  speechVoice: '',
});
const dictatingOn = (id: string): Changes => ({ dictationGateway: id, dictationModel: '' });

export function voiceHandlers(core: Core): Pick<Handlers, keyof typeof voiceMethods> {
  const { settings, gateways, voice } = core;
  const { editor } = core.gatewayDesk;
  const endpoints = new AudioEndpoints(core);
  const set = (changes: Changes): Promise<void> => settings.update((now) => ({ voice: { ...now.voice, ...changes } }));

  /** A vendor that has a gateway already can simply be chosen. */
  const offeredKeys = async (): Promise<PiKey[]> => {
    const environment = await core.environment.read();
    const known = gateways.list().map(({ provider }) => provider?.apiKey && vendorAt(provider.baseUrl));
    return findPiKeys(new UserPi(environment, core.home.path), environment).filter(
      ({ vendor }) => !known.includes(vendor),
    );
  };

  return {
    'voice.set': set,
    'voice.listen': ({ conversation }, call) => voice.listen(conversation, call),
    'voice.hush': () => voice.hush(),
    'voice.synthesize': ({ text }, { cancelled }) => endpoints.synthesize(text, cancelled),
    'voice.transcribe': ({ wav }, { cancelled }) => endpoints.transcribe(wav, cancelled),

    'voice.offers': async () =>
      (await offeredKeys()).map(({ vendor }) => ({ vendor: vendor.name, host: new URL(vendor.baseUrl).host })),
    async 'voice.acceptOffer'({ vendor: name }): Promise<void> {
      const key = (await offeredKeys()).find(({ vendor }) => vendor.name === name);
      if (!key) {
        const message = `Your pi no longer has a key for ${name}.`;
        throw new PierError({ code: 'not_found', message, hint: 'Add it as a speech server instead.' });
      }
      const { vendor, apiKey } = key;
      const entry = { baseUrl: vendor.baseUrl, api: DEFAULT_API_KIND, apiKey };
      const { id } = await editor.adopt(editor.freeName(`${vendor.id}-voice`), entry);
      await set({ ...speakingOn(id), ...dictatingOn(id) });
    },
    async 'voice.addServer'({ baseUrl, key, speaks, transcribes }): Promise<void> {
      const { id } = await editor.adopt(editor.freeName('voice'), { baseUrl, api: DEFAULT_API_KIND }, { key });
      await set({ ...(speaks && speakingOn(id)), ...(transcribes && dictatingOn(id)) });
    },
  };
}
