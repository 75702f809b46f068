import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtinProviders } from '@earendil-works/pi-ai/providers/all';
import type { BuiltInProvider, CatalogueFile } from '../electron/gateways/catalogue-file.ts';
import { PI } from '../electron/installs/pi-files.ts';
import { isCredentialName } from '../shared/credentials.ts';
import { root } from './paths.ts';

type PiProvider = ReturnType<typeof builtinProviders>[number];

const pi = join(root, PI);
const MARKER = 'probed-key';

async function authWith({ auth }: PiProvider, env: (name: string) => string | undefined): Promise<string> {
  const ctx = { env: async (name: string) => env(name), fileExists: async () => false };
  const resolved = await auth.apiKey?.resolve({ ctx, signal: new AbortController().signal });
  const { apiKey, headers = {} } = resolved?.auth ?? {};
  return apiKey === MARKER ? 'apiKey' : (Object.keys(headers).find((name) => headers[name]?.includes(MARKER)) ?? '');
}

/** pi declares no list of variables, so its own code is asked which it reads and what becomes of each. */
async function probeKey(provider: PiProvider): Promise<Pick<BuiltInProvider, 'keyVariables' | 'bearerHeader'>> {
  const asked = new Set<string>();
  await authWith(provider, (name) => void asked.add(name));
  const byUse = new Map<string, string[]>();
  // pi recognises an OAuth token by its text, which it never sees behind the broker.
  for (const key of [...asked].filter((name) => isCredentialName(name) && !name.includes('OAUTH'))) {
    const use = await authWith(provider, (name) =>
      name === key ? MARKER : isCredentialName(name) ? undefined : 'set',
    );
    if (use) byUse.getOrInsert(use, []).push(key);
  }
  const [bearerHeader, keyVariables = []] = byUse.has('apiKey')
    ? [undefined, byUse.get('apiKey')]
    : ([...byUse][0] ?? []);
  return { keyVariables, bearerHeader };
}

/** pi's schema has one list of `compat` fields. Only its generated reference says which API reads which. */
async function readCompatFields(): Promise<CatalogueFile['compatFields']> {
  const reference = await readFile(join(pi, 'docs', 'models-configuration.md'), 'utf8');
  const sections = reference.split(/^### (?=`)/m).slice(1);
  return Object.fromEntries(
    sections.flatMap((section) => {
      const fields = section.match(/(?<=^\| `)\w+/gm) ?? [];
      const apis = section.slice(0, section.indexOf('|')).match(/(?<=`)[\w-]+(?=`)/g) ?? [];
      return apis.map((api) => [api, fields]);
    }),
  );
}

/** Reads pi's own list of providers and models, so that the app need not load pi to know them. */
export async function writeCatalogue(path: string): Promise<void> {
  const { defaultModelPerProvider } = await import(pathToFileURL(join(pi, 'dist', 'core', 'model-resolver.js')).href);
  const providers = builtinProviders().map(async (provider) => ({
    id: provider.id,
    name: provider.name,
    baseUrl: provider.baseUrl,
    signIn: provider.auth.oauth?.name,
    defaultModel: defaultModelPerProvider[provider.id],
    ...(await probeKey(provider)),
    models: provider.getModels(),
  }));
  await writeFile(
    path,
    JSON.stringify({ providers: await Promise.all(providers), compatFields: await readCompatFields() }),
  );
}
