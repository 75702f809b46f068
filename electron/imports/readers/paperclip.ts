import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { splitModel } from '../../../shared/models.ts';
import { isRemotePackage } from '../../../shared/packages.ts';
import { problemOf } from '../../../shared/problem.ts';
import { variableNameSchema } from '../../../shared/profile.ts';
import { joinWords } from '../../../shared/shell-words.ts';
import { mapStrings } from '../../platform/map-strings.ts';
import { sortArguments } from '../../profiles/pi-arguments.ts';
import { escapeLiteral, expandVariables, parseStoredValue } from '../../secrets/references.ts';
import { maskCredentials } from '../../trust/mask.ts';
import { entriesOf } from '../../user-pi/holdings.ts';
import type { Bundle } from '../bundle.ts';
import { asNumber, parseJson } from './documents.ts';
import { type InstructionsReader, instructionsReader } from './instructions-file.ts';
import { LIMITS, refusal, requireCount, requireSize } from './limits.ts';
import { addGateways, isSecretPlace, providersIn } from './models.ts';
import { addInstructions, identityOf, noteLost, type Reading, setField, validName } from './reading.ts';
import { carryResources } from './resources.ts';
import { readSettings } from './settings.ts';
import { fromLiteral, PLACEHOLDER, reference, splitWords } from './values.ts';

export const PROVIDERS_VARIABLE = 'PAPERCLIP_PI_PROVIDERS';

const CARRIED = [
  'model',
  'thinking',
  'cwd',
  'command',
  'instructionsFilePath',
  'promptTemplate',
  'extraArgs',
  'args',
  'env',
  'timeoutSec',
  'graceSec',
];
const PROMPT_FLAGS = ['--append-system-prompt', '--system-prompt'];
const LOOKS_LIKE_PATH = /^([~./\\]|[a-z]:[\\/]).*$|^\S+\.\w{1,8}$/i;

/** By name. A `secret_ref` has no value. */
type Variables = Map<string, string | undefined>;

export const isPaperclipAgent = (document: Fields): boolean => 'adapterType' in document || 'adapterConfig' in document;

function variablesOf({ notes }: Bundle, file: string, env: unknown): Variables {
  const variables: Variables = new Map();
  requireCount('variables', Object.keys(fieldsOf(env)).length, LIMITS.values);
  for (const [name, written] of Object.entries(fieldsOf(env))) {
    const { type, value = written } = fieldsOf(written);
    const fault = variableNameSchema.safeParse(name).error?.issues[0]?.message;
    if (fault) notes.push(`${file}: “env.${name}” ${fault}, so it is left out.`);
    else if (/secret_ref$/.test(String(type))) variables.set(name, undefined);
    else if (name === PROVIDERS_VARIABLE && isFields(value)) variables.set(name, JSON.stringify(value));
    else if (typeof value !== 'object') variables.set(name, String(value));
    else notes.push(`${file}: “env.${name}” is neither text nor a secret_ref, so it is left out.`);
  }
  return variables;
}

function providersOf(bundle: Bundle, file: string, variables: Variables): Fields {
  const { notes } = bundle;
  const origin = `${file}: ${PROVIDERS_VARIABLE}`;
  const text = variables.get(PROVIDERS_VARIABLE);
  if (variables.delete(PROVIDERS_VARIABLE) && text === undefined)
    notes.push(`${origin} is a secret_ref. Import its value as well.`);
  try {
    return text?.trim() ? providersIn(bundle, origin, parseJson(origin, text)) : {};
  } catch (error) {
    notes.push(`${problemOf(error).message} It is left out.`);
    return {};
  }
}

/** pi finds the keys of its own providers in the environment. Here each is a gateway's. */
function withBuiltIns({ catalogue }: Reading, providers: Fields, variables: Variables, ofModel: string): Fields {
  const all = { ...providers };
  const used = new Set([...JSON.stringify(providers).matchAll(PLACEHOLDER)].map(([, name]) => name));
  for (const name of variables.keys()) {
    const presets = catalogue.keyPresets.filter(({ keyVariables }) => keyVariables.includes(name));
    const other = name.endsWith('_API_KEY') && !used.has(name) ? presets[0] : undefined;
    const { id } = presets.find((preset) => preset.id === ofModel) ?? other ?? {};
    if (id && !fieldsOf(all[id]).apiKey) all[id] = { ...fieldsOf(all[id]), apiKey: `{env:${name}}` };
  }
  return all;
}

/** The variables that the providers use become their keys, and only the others are given to the agent. */
async function readEnvironment(reading: Reading, file: string, env: unknown, ofModel: string): Promise<void> {
  const { bundle } = reading;
  const variables = variablesOf(bundle, file, env);
  const providers = withBuiltIns(reading, providersOf(bundle, file, variables), variables, ofModel);
  const used = new Set<string>();
  let added = 0;
  // A plain value is the file's own, so nothing of the user's is expanded here.
  const lookUp = (name: string): string => {
    used.add(name);
    added += variables.get(name)?.length ?? 0;
    requireSize(`With its variables filled in, ${PROVIDERS_VARIABLE}`, added, LIMITS.documentBytes);
    return variables.get(name) || `{env:${name}}`;
  };
  const filled = mapStrings(providers, (text, path) => {
    if (!isSecretPlace(path)) return text.replace(PLACEHOLDER, (_all, name) => lookUp(name));
    return parseStoredValue(text).kind === 'variables' ? fromLiteral(expandVariables(text, lookUp)) : text;
  });
  await addGateways(reading, file, filled);

  const given = [...variables].filter(([name]) => !used.has(name));
  const entries = entriesOf(
    Object.fromEntries(
      given.map(([name, value]) => [name, value === undefined ? reference(name) : escapeLiteral(value)]),
    ),
  );
  if (entries.length > 0) setField(bundle, 'env', entries, `${file}: “env”`);
  bundle.wanted.push(...[...variables].flatMap(([name, value]) => (value === undefined ? name : [])));
}

async function readArguments(
  bundle: Bundle,
  file: string,
  written: unknown,
  readFile: InstructionsReader,
): Promise<void> {
  const origin = `${file}: “extraArgs”`;
  const words = typeof written === 'string' ? splitWords(written) : [written ?? []].flat().map(String);
  requireCount('arguments', words.length, LIMITS.values);
  const rest: string[] = [];
  const packages: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, flag = word, attached] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    const isPackage = ['-e', '--extension'].includes(flag) && isRemotePackage(attached ?? words[index + 1] ?? '');
    if (isPackage) packages.push(attached ?? (words[++index] as string));
    else if (PROMPT_FLAGS.includes(flag)) {
      // pi would read a file of this name, whichever it is.
      const value = attached ?? words[++index] ?? '';
      const field = flag === '--system-prompt' ? 'base_prompt' : 'instructions';
      const text = LOOKS_LIKE_PATH.test(value) ? await readFile(origin, value, field) : value;
      if (field === 'base_prompt') setField(bundle, field, text, origin);
      else addInstructions(bundle, text ?? '', origin);
    } else if (word.startsWith('@'))
      bundle.notes.push(`${origin} comes without ${word}, which would send that file to the model.`);
    else rest.push(word);
  }
  if (packages.length > 0)
    bundle.profile.packages = await carryResources(bundle, undefined, { file, list: 'packages', written: packages });

  const { kept, refused } = sortArguments(rest, 'profile');
  bundle.notes.push(...refused.map((fault) => `${origin}: ${fault}, so it is left out.`));
  const line = joinWords(kept);
  if (maskCredentials(line, []) !== line)
    bundle.notes.push(`${origin} is left out, because it holds a key, which every program could see.`);
  else if (kept.length > 0) setField(bundle, 'args', kept, origin);
}

function heartbeatOf({ promptTemplate }: Fields, { enabled, intervalSec }: Fields): Bundle['heartbeat'] {
  const heartbeat = {
    ...(typeof promptTemplate === 'string' && promptTemplate.trim() ? { prompt: promptTemplate } : {}),
    ...(enabled !== false && Number(intervalSec) > 0 && Number.isFinite(Number(intervalSec))
      ? { intervalSeconds: Number(intervalSec) }
      : {}),
  };
  return Object.keys(heartbeat).length > 0 ? heartbeat : undefined;
}

/** Paperclip runs the model that it names, as pi takes any id for a provider that it knows. */
function listModel({ bundle, catalogue }: Reading, gateway: string, id: string, reasoning: boolean): void {
  const [entry, builtIn] = [bundle.gateways[gateway], catalogue.provider(gateway)];
  if (!id || !builtIn || !entry) return;
  const own = Array.isArray(entry.models) ? entry.models : [];
  if ([...own, ...builtIn.models].some((model) => model.id === id)) return;
  entry.models = [{ id, reasoning }, ...own];
  bundle.notes.push(
    `pi does not know ${gateway}/${id}, so it is added with no prices or limits. Check it under Gateways.`,
  );
}

/** A `pi_local` agent. `folder` holds its file, if that is on this machine. */
export async function readPaperclip(reading: Reading, file: string, agent: Fields, folder?: string): Promise<void> {
  const { bundle } = reading;
  const { adapterType = 'pi_local', adapterConfig: config } = agent;
  if (adapterType !== 'pi_local')
    throw refusal(`${file} is a Paperclip agent that does not run pi.`, 'Choose one whose “adapterType” is pi_local.');
  if (!isFields(config)) throw refusal(`${file}: “adapterConfig” must be an object.`, 'Correct it in that file.');
  bundle.kind = 'paperclip';
  bundle.name = validName(agent.name, 'paperclip');
  if (typeof agent.id === 'string') bundle.identity = identityOf('paperclip', agent.id);

  const { gateway, id } = splitModel(String(config.model ?? '').trim());
  await readEnvironment(reading, file, config.env, gateway);
  listModel(reading, gateway, id, Boolean(config.thinking) && config.thinking !== 'off');
  readSettings(reading, file, id ? { defaultProvider: gateway, defaultModel: id } : { defaultModel: gateway }, 'model');
  // Paperclip's forms save an empty text or a zero for what is not set.
  const carry = (from: string, to: keyof Bundle['profile']): void =>
    setField(
      bundle,
      to,
      (from.endsWith('Sec') ? asNumber(config[from]) : config[from]) || undefined,
      `${file}: “${from}”`,
    );
  carry('thinking', 'thinking');
  carry('cwd', 'cwd');
  carry('timeoutSec', 'timeout_seconds');
  carry('graceSec', 'grace_seconds');
  if (config.command !== 'pi') carry('command', 'pi');

  const readFile = instructionsReader(bundle, folder);
  const origin = `${file}: “instructionsFilePath”`;
  if (config.instructionsFilePath)
    addInstructions(
      bundle,
      (await readFile(origin, String(config.instructionsFilePath), 'instructions')) ?? '',
      origin,
    );
  await readArguments(
    bundle,
    file,
    [config.extraArgs, config.args].find((words) => String(words ?? '')),
    readFile,
  );

  const heartbeat = heartbeatOf(config, fieldsOf(fieldsOf(agent.runtimeConfig).heartbeat));
  if (heartbeat) bundle.heartbeat = heartbeat;
  noteLost(
    bundle,
    file,
    Object.keys(config).filter((field) => !CARRIED.includes(field)),
  );
}
