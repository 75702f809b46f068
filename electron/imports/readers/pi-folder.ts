import type { Fields } from '../../../shared/fields.ts';
import { problemOf } from '../../../shared/problem.ts';
import { PROMPT_FILES } from '../../home/home.ts';
import { CONTEXT_FILES } from '../../launch/context-revision.ts';
import { type Bundle, DESCRIPTOR } from '../bundle.ts';
import { decodeText, parseJson } from './documents.ts';
import { EREBINE_EXTENSION, readDescriptor } from './erebine.ts';
import { nothingUsable } from './finish.ts';
import { unknownKind } from './limits.ts';
import { addServers, wrappedServers } from './mcp.ts';
import { addGateways, providersIn } from './models.ts';
import { addInstructions, type Reading, setField } from './reading.ts';
import { readResources } from './resources.ts';
import { readSettings } from './settings.ts';
import type { Tree } from './tree.ts';

const SETTINGS = 'settings.json';
const MODELS = 'models.json';
const SERVERS = 'mcp.json';
const OWN_FILES = [DESCRIPTOR, SETTINGS, MODELS, SERVERS, ...Object.values(PROMPT_FILES)];
const OWN_FOLDERS = ['extensions', 'skills', 'prompts'];

/** Many a project has an AGENTS.md or a `prompts` folder, so those count only where there is no other folder. */
export async function isPiFolder(tree: Tree): Promise<boolean> {
  const items = await tree.list();
  const isProject = [...items].some(
    ([name, kind]) => kind === 'folder' && !/^(\.|themes$)/.test(name) && !OWN_FOLDERS.includes(name),
  );
  return [...OWN_FILES, ...(isProject ? [] : [...OWN_FOLDERS, ...CONTEXT_FILES])].some((name) => items.has(name));
}

export async function readPromptFiles(bundle: Bundle, tree: Tree): Promise<void> {
  const base = await tree.text(PROMPT_FILES.base_prompt);
  if (base?.trim()) setField(bundle, 'base_prompt', base, PROMPT_FILES.base_prompt);
  addInstructions(bundle, (await tree.text(PROMPT_FILES.instructions)) ?? '', PROMPT_FILES.instructions);
}

/** A file that cannot be parsed is named, and spares the others. */
export async function jsonOrNote({ notes }: Bundle, tree: Tree, path: string): Promise<Fields | undefined> {
  const file = await tree.file(path);
  const text = file && decodeText(path, file.bytes);
  try {
    return text?.trim() ? parseJson(path, text) : undefined;
  } catch (error) {
    notes.push(`${problemOf(error).message} It is left out.`);
    return undefined;
  }
}

/** A project's `.pi/` or an agent dir. With a descriptor in it, it is an Erebine bundle. */
export async function readPiFolder(reading: Reading, tree: Tree): Promise<void> {
  const { bundle } = reading;
  const items = await tree.list();

  if (items.has(DESCRIPTOR)) await readDescriptor(reading, DESCRIPTOR, (await tree.json(DESCRIPTOR)) ?? {});
  const models = await jsonOrNote(bundle, tree, MODELS);
  if (models) await addGateways(reading, MODELS, providersIn(bundle, MODELS, models));
  const servers = await jsonOrNote(bundle, tree, SERVERS);
  if (servers) addServers(bundle, SERVERS, wrappedServers(servers) ?? { servers, isPiSyntax: true }, 'codemode');

  const settings = await jsonOrNote(bundle, tree, SETTINGS);
  readSettings(reading, SETTINGS, settings ?? {});
  await readPromptFiles(bundle, tree);
  const context = CONTEXT_FILES.find((name) => items.has(name));
  if (context) addInstructions(bundle, (await tree.text(context)) ?? '', context);
  await readResources(bundle, tree, SETTINGS, settings ?? {});
  if (!settings && Object.keys({ ...bundle.gateways, ...bundle.profile }).length === 0)
    throw bundle.notes.length > 0 ? nothingUsable(bundle.notes) : unknownKind();

  if (items.has(DESCRIPTOR) && bundle.profile.extensions?.includes(EREBINE_EXTENSION))
    bundle.superseded.push(EREBINE_EXTENSION);
  if (items.has('auth.json')) bundle.notes.push('auth.json is never read. Add its keys and sign-ins under Gateways.');
  bundle.files = [...tree.kept.values()];
  // pi reads no models.json in a project.
  bundle.original = [...tree.taken.values()].filter(({ path }) => path !== MODELS);
}
