import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import type * as Host from '@earendil-works/pi-coding-agent';
import { host } from './host.ts';
import { addProbeModel, observe } from './probe.ts';
import { ERRAND_KEY, type ErrandMessage, type ErrandTypes, type SurveyResult } from './protocol.ts';

type Context = Host.ExtensionCommandContext;

type Handlers = {
  [Name in keyof ErrandTypes]: (
    input: ErrandTypes[Name]['input'],
    ctx: Context,
    tell: (news: ErrandTypes[Name]['news']) => void,
    pi: Host.ExtensionAPI,
  ) => Promise<ErrandTypes[Name]['result']>;
};

const handlers: Handlers = {
  addProbeModel: async ({ baseUrl }, _ctx, _tell, pi) => addProbeModel(pi, baseUrl),
  observe: async (_input, ctx, _tell, pi) => observe(pi, ctx),

  async survey({ scope, cwd, agentDir, settings }): Promise<SurveyResult> {
    const { DefaultPackageManager, SettingsManager } = await host();
    // From memory, since pi would lock the file, in a folder that Pier promises not to write to.
    const settingsManager = SettingsManager.fromStorage(
      { withLock: (asked, read) => void read((asked === 'project') === (scope === 'project') ? settings : undefined) },
      { projectTrusted: scope === 'project' },
    );
    const [broken] = settingsManager.drainErrors();
    if (broken) throw new Error('Its settings.json is not valid JSON.');
    if (scope === 'project') settingsManager.getNpmCommand = () => undefined; // The folder is not trusted yet.

    const packages = new DefaultPackageManager({ cwd, agentDir, settingsManager });
    const resolved = await packages.resolve(async () => 'skip');
    const own = (kind: 'extensions' | 'skills' | 'prompts' | 'themes'): Host.ResolvedResource[] =>
      resolved[kind].filter(({ metadata }) => metadata.scope === scope);
    const listed = (kind: 'skills' | 'prompts' | 'themes'): string[] =>
      own(kind).map(({ path, enabled }) => (enabled ? path : `-${path}`));
    const all = (['extensions', 'skills', 'prompts', 'themes'] as const).flatMap(own);
    const configured = packages.listConfiguredPackages();
    return {
      extensions: own('extensions').flatMap(({ path, enabled }) => (enabled ? [path] : [])),
      skills: listed('skills'),
      prompts: listed('prompts'),
      themes: listed('themes'),
      packages: configured.map(({ source, installedPath }) => ({ source, isInstalled: Boolean(installedPath) })),
      folders: [
        ...new Set([
          ...all.map(({ path }) => dirname(path)),
          ...configured.flatMap(({ installedPath }) => (installedPath ? [join(installedPath, 'package.json')] : [])),
        ]),
      ],
    };
  },

  async providers(_input, { modelRegistry }): Promise<ErrandTypes['providers']['result']> {
    await modelRegistry.refresh();
    const available = Map.groupBy(modelRegistry.getAvailable(), ({ provider }) => provider);
    const ids = new Set([
      ...modelRegistry.getAll().map(({ provider }) => provider),
      ...modelRegistry.getRegisteredProviderIds(),
    ]);
    return [...ids].map((id) => ({
      id,
      signIn: modelRegistry.getProvider(id)?.auth.oauth?.name,
      isFromExtension: modelRegistry.getRegisteredProviderIds().includes(id),
      models: (available.get(id) ?? []).map(
        ({ id, name, reasoning, thinkingLevelMap, input, cost, contextWindow }) => ({
          ...{ id, name, reasoning, thinkingLevelMap, input, cost, contextWindow },
        }),
      ),
    }));
  },

  async signIn({ provider }, ctx, tell): Promise<null> {
    const runtime = await runtimeWith(provider, ctx);
    const prompt = async ({ signal, ...question }: ErrandTypes['signIn']['question']): Promise<string> => {
      const answer = await ctx.ui.input(JSON.stringify(question), '', { signal });
      if (answer === undefined) throw new Error('The sign-in was cancelled.');
      return answer;
    };
    await runtime.login(provider, 'oauth', { prompt, notify: tell }, { getDeviceId: randomUUID });
    return null;
  },

  async signOut({ provider }, ctx): Promise<null> {
    await (await runtimeWith(provider, ctx)).logout(provider);
    return null;
  },
};

/** A new runtime knows only pi's built-in providers, and not one that an extension added. */
async function runtimeWith(id: string, { modelRegistry }: Context): Promise<Host.ModelRuntime> {
  const runtime = await (await host()).ModelRuntime.create();
  const provider = modelRegistry.getProvider(id);
  if (!provider) throw new Error(`This pi has no provider “${id}”.`);
  if (modelRegistry.getRegisteredProviderIds().includes(id)) runtime.registerNativeProvider(provider);
  return runtime;
}

export async function runErrand(text: string, ctx: Context, pi: Host.ExtensionAPI): Promise<void> {
  const { name, input } = JSON.parse(text) as { name: keyof ErrandTypes; input: never };
  const say = (message: ErrandMessage): void => ctx.ui.setStatus(ERRAND_KEY, JSON.stringify(message));
  await handlers[name](input, ctx, (news: unknown) => say({ news }), pi).then(
    (result) => say({ result }),
    (error) => say({ error: error instanceof Error ? error.message : String(error) }),
  );
}
