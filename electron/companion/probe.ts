import type { ExtensionAPI, ExtensionCommandContext } from '@earendil-works/pi-coding-agent';
import { splitModel } from '../../shared/models.ts';
import { type Observation, PROBE_MODEL } from './protocol.ts';

export function addProbeModel(pi: ExtensionAPI, baseUrl: string): null {
  const { gateway, id } = splitModel(PROBE_MODEL);
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  // Room for any prompt, so that pi does not compact.
  const limits = { contextWindow: 10_000_000, maxTokens: 1000 };
  pi.registerProvider(gateway, {
    baseUrl,
    apiKey: 'none',
    api: 'openai-completions',
    models: [{ id, name: id, reasoning: false, input: ['text'], cost, ...limits }],
  });
  return null;
}

export function observe(pi: ExtensionAPI, ctx: ExtensionCommandContext): Observation {
  const { skills = [], contextFiles = [] } = ctx.getSystemPromptOptions();
  return {
    readSource: pi.getAllTools().find(({ name }) => name === 'read')?.sourceInfo.path,
    skills: skills.map(({ filePath }) => filePath),
    contextFiles: contextFiles.map(({ path }) => path),
    variables: Object.keys(process.env),
  };
}
