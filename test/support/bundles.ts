import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { Catalogue } from '../../electron/gateways/catalogue.ts';
import { ProviderChecker } from '../../electron/gateways/provider-checker.ts';
import { type BundleSource, readBundle } from '../../electron/imports/read-bundle.ts';
import { modelsSchemaFile } from '../../electron/installs/built-in.ts';
import { locateResources } from '../../electron/platform/resources.ts';

/** By path. What is neither text nor bytes is written as JSON. */
export type Files = Record<string, string | Buffer | object>;

export function bytesOf(content: Files[string]) {
  if (Buffer.isBuffer(content)) return content;
  return Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

export function zipOf(files: Files, modes: Record<string, number> = {}): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files))
    zip.addBuffer(bytesOf(content), path, { mode: modes[path] ?? 0o100644, mtime: new Date(2026, 0) });
  zip.end();
  return buffer(zip.outputStream);
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return folder;
}

/** The same files inside a folder. */
export function wrapped(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

export const EREBINE_FORMS = ['direct', 'semantic-router', 'pinned', 'mcp-only'] as const;
export const EREBINE_RULES = 'Before you answer about this workspace, call erebine_intelligence_brief.\n';

export interface ErebineOptions {
  gatewayUrl?: string;
  mcpUrl?: string;
  /** A key, or a placeholder such as `{env:EREBINE_API_KEY}`. */
  key?: string;
  form?: (typeof EREBINE_FORMS)[number];
  workspace?: string;
  /** In place of the form's own. The first is the default, and reasons. */
  models?: string[];
  defaultModel?: string;
  timeoutMs?: number;
}

const MODELS = { direct: ['deep', 'quick'], 'semantic-router': ['router'], pinned: ['deep'], 'mcp-only': [] };

/** The files of an Erebine download, by path within `.pi/`. Its extension fails if it is ever loaded. */
export function erebineFiles(options: ErebineOptions = {}) {
  const {
    gatewayUrl = 'https://erebine.invalid/proj_1/v1',
    mcpUrl = 'https://erebine.invalid/proj_1/v1/mcp',
    key = 'ere_made_up_0123456789',
    form = 'direct',
    workspace = 'ws_one',
    models = MODELS[form],
    defaultModel = models[0],
    timeoutMs = 30_000,
  } = options;
  const thinking = { reasoning: true, thinkingLevelMap: { minimal: null, low: 'low', medium: 'medium', high: 'high' } };
  const inference = {
    baseUrl: gatewayUrl,
    apiKey: key,
    api: 'openai-completions',
    headers: { 'X-Erebine-Augment-Corrective-Retries': '2' },
    models: models.map((id, index) => ({
      id,
      name: id,
      input: ['text'],
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
      contextWindow: 128_000,
      maxTokens: 8192,
      ...(index === 0 ? thinking : { reasoning: false }),
    })),
  };
  const mcp = { url: mcpUrl, headers: { Authorization: `Bearer ${key}`, 'X-Erebine-Workspace': workspace }, timeoutMs };
  const settings = {
    defaultProvider: 'erebine',
    defaultModel,
    enabledModels: models,
    modelThinkingLevels: { [`erebine/${models[0]}`]: 'high' },
  };
  return {
    'erebine.json': { schemaVersion: 1, workspace, mcp, ...(models.length > 0 && { inference }) },
    'settings.json': models.length > 0 ? settings : {},
    'APPEND_SYSTEM.md': EREBINE_RULES,
    'extensions/erebine.ts': "export default function () {\n  throw new Error('The bundle’s extension ran.');\n}\n",
    'README.txt': 'Unpack this into .pi/\n',
  };
}

export const erebineZip = (options?: ErebineOptions) => zipOf(erebineFiles(options));

const resources = locateResources(join(import.meta.dirname, '..', '..'));
const knowledge = {
  catalogue: new Catalogue(resources.catalogue),
  checker: new ProviderChecker(modelsSchemaFile(resources.pi)),
};

/** `readBundle`, with what the app would give it. */
export const read = (source: BundleSource) => readBundle(source, knowledge);
