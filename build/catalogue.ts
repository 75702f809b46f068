import { writeFile } from 'node:fs/promises';
import { builtinProviders } from '@earendil-works/pi-ai/providers/all';

/** Reads pi's own list of providers and models, so that the app need not load pi to know them. */
export async function writeCatalogue(path: string): Promise<void> {
  const providers = builtinProviders().map(({ id, name, baseUrl, getModels }) => ({
    id,
    name,
    baseUrl,
    models: getModels(),
  }));
  await writeFile(path, JSON.stringify(providers));
}
