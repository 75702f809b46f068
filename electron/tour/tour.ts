import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TOUR } from '../../shared/tour.ts';
import type { Provider } from '../gateways/provider.ts';
import { writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { type Profile, profileSchema } from '../profiles/profile-file.ts';
import { startScriptedGateway } from './scripted-gateway.ts';
import { TOUR_FILES, tourScript } from './tour-script.ts';

async function placeFiles(cwd: string): Promise<void> {
  for (const [name, text] of Object.entries(TOUR_FILES)) {
    if (!existsSync(join(cwd, name))) await writeText(join(cwd, name), text);
  }
}

/** The built-in profile and gateway with which a newcomer gets a live turn and needs no account. */
export async function startTour(home: Home): Promise<{ profile: Profile; provider: Provider }> {
  const cwd = home.scratchFolder(TOUR);
  await placeFiles(cwd).catch(() => {}); // A full disk must not keep Pier from starting, so each request tries again.
  const { origin } = await startScriptedGateway((request) => placeFiles(cwd).then(() => tourScript(request)));
  return {
    profile: { name: TOUR, ...profileSchema.parse({ model: `${TOUR}/scripted`, cwd, gateways: [TOUR] }) },
    provider: { baseUrl: origin, api: 'openai-completions', models: [{ id: 'scripted' }] },
  };
}
