import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOUR } from '../../shared/tour.ts';
import type { Provider } from '../gateways/provider.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { type Profile, profileSchema } from '../profiles/profile-file.ts';
import { startScriptedGateway } from './scripted-gateway.ts';
import { TOUR_FILES, tourScript } from './tour-script.ts';

/** The built-in profile and gateway with which a newcomer gets a live turn and needs no account. */
export async function startTour(home: Home): Promise<{ profile: Profile; provider: Provider }> {
  const cwd = home.scratchFolder(TOUR);
  makePrivateFolder(cwd);
  for (const [name, text] of Object.entries(TOUR_FILES)) {
    if (!existsSync(join(cwd, name))) writeFileSync(join(cwd, name), text);
  }
  const { origin } = await startScriptedGateway(tourScript);
  return {
    profile: { name: TOUR, ...profileSchema.parse({ model: `${TOUR}/scripted`, cwd, gateways: [TOUR] }) },
    provider: { baseUrl: origin, api: 'openai-completions', models: [{ id: 'scripted' }] },
  };
}
