import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { modelNames, splitModel } from '../../../shared/models.ts';
import { modelSchema, TOOLS } from '../../../shared/profile.ts';
import { THINKING_LEVELS, type ThinkingLevel } from '../../../shared/thinking.ts';
import { RESOURCE_LISTS } from '../bundle.ts';
import { LIMITS, requireCount } from './limits.ts';
import { listedModels } from './models.ts';
import { noteLost, type Reading, setField } from './reading.ts';
import { matchesPattern } from './resources.ts';

const CARRIED = [
  'defaultProvider',
  'defaultModel',
  'defaultThinkingLevel',
  'modelThinkingLevels',
  'enabledModels',
  'defaultTools',
  ...RESOURCE_LISTS,
];
/** They set nothing. */
const BOOKKEEPING = ['$schema', 'lastChangelogVersion'];
const TELLING = [...CARRIED, 'lastChangelogVersion', 'theme', 'compaction', 'defaultProjectTrust', 'shellPath'];
/** Under any other of those names, an object is a provider or a server that happens to be called so. */
const TABLES = ['modelThinkingLevels', 'compaction'];
const PI_DEFAULT_TOOLS = ['read', 'bash', 'edit', 'write'];
const LEVEL_SUFFIX = new RegExp(`:(${THINKING_LEVELS.join('|')})$`);

export function isSettings(document: Fields): boolean {
  return (
    TELLING.some((field) => field in document && (!isFields(document[field]) || TABLES.includes(field))) ||
    /pi\.dev\/schemas\/settings/.test(String(document.$schema))
  );
}

const isLevel = (value: unknown): value is ThinkingLevel => THINKING_LEVELS.includes(value as ThinkingLevel);

/** The models that a bundle's settings can mean. */
class Models {
  readonly listed: string[];
  readonly #reading: Reading;
  readonly #byName = new Map<string, string>();
  readonly #all: string[];

  constructor(reading: Reading, defaultProvider: unknown) {
    this.#reading = reading;
    this.listed = listedModels(reading);
    const providers = [...new Set([String(defaultProvider), ...Object.keys(reading.bundle.gateways)])];
    const builtIn = providers.flatMap((id) => modelNames(id, reading.catalogue.provider(id)?.models ?? []));
    this.#all = [...new Set([...this.listed, ...builtIn])];
    const preferred = this.#all.filter((model) => splitModel(model).gateway === defaultProvider);
    for (const model of [...this.#all.toReversed(), ...preferred]) this.#byName.set(splitModel(model).id, model);
    for (const model of this.#all) this.#byName.set(model, model);
  }

  /** One of a gateway that the bundle does not bring is taken at its word, since the user may have that gateway. */
  find(name: string): string | undefined {
    const isElsewhere =
      modelSchema.safeParse(name).success && !Object.hasOwn(this.#reading.bundle.gateways, splitModel(name).gateway);
    return this.#byName.get(name) ?? (isElsewhere ? name : undefined);
  }

  matching(pattern: string): string[] {
    const name = this.#byName.has(pattern) ? pattern : pattern.replace(LEVEL_SUFFIX, '');
    if (!name.includes('*')) return [this.find(name) ?? []].flat();
    return this.#all.filter((model) => matchesPattern(name, model) || matchesPattern(name, splitModel(model).id));
  }
}

function cyclingList({ bundle }: Reading, file: string, models: Models, enabled: unknown): string[] {
  const patterns = [enabled ?? []].flat().map(String);
  requireCount('models to cycle', patterns.length, LIMITS.models);
  requireCount('model patterns', patterns.filter((pattern) => pattern.includes('*')).length, LIMITS.patterns);
  const found = patterns.map((pattern) => models.matching(pattern));
  const missing = patterns.filter((_pattern, index) => found[index]?.length === 0);
  if (missing.length > 0)
    bundle.notes.push(
      `${file}: “enabledModels” comes without ${missing.join(', ')}, for which the bundle has no model.`,
    );
  return [...new Set(found.flat())];
}

function defaultModel(
  { bundle }: Reading,
  origin: string,
  models: Models,
  settings: Fields,
  cycle: string[],
): string | undefined {
  const { defaultProvider: provider, defaultModel: id } = settings;
  const named = id ? ((provider ? models.find(`${provider}/${id}`) : undefined) ?? models.find(String(id))) : undefined;
  const isMeant = named && (!provider || splitModel(named).gateway === provider || models.listed.includes(named));
  if (isMeant) return named;
  const candidates = [...cycle, ...models.listed];
  const other = candidates.find((model) => splitModel(model).gateway === provider) ?? candidates[0];
  const outcome = `${other ?? 'another model'} takes its place`;
  if (id) bundle.notes.push(`${origin} is ${id}, which the bundle does not list, so ${outcome}.`);
  return other;
}

function readLevels({ bundle }: Reading, file: string, models: Models, settings: Fields): void {
  const { modelThinkingLevels: written = {}, defaultThinkingLevel: general } = settings;
  const { profile, notes } = bundle;
  if (!isFields(written)) notes.push(`${file}: “modelThinkingLevels” is not an object, so it is left out.`);
  const levels: Record<string, ThinkingLevel> = {};
  for (const [name, level] of Object.entries(fieldsOf(written))) {
    const model = models.find(name);
    if (model && isLevel(level)) levels[model] = level;
    else
      notes.push(
        `${file}: “modelThinkingLevels.${name}” is left out, as it names no ${model ? 'level' : 'model of the bundle'}.`,
      );
  }
  const hasLevels = Object.keys(levels).length > 0;
  // In pi a model's own level outranks the general one, and in a profile it is the other way round.
  if (hasLevels && isLevel(general))
    for (const model of [profile.model ?? [], profile.cycle_models ?? [], models.listed].flat())
      levels[model] ??= general;
  else setField(bundle, 'thinking', general, `${file}: “defaultThinkingLevel”`);
  if (hasLevels) profile.thinking_levels = levels;
}

function readTools({ bundle }: Reading, file: string, written: unknown): void {
  if (written === undefined) return;
  const entries = [written].flat().map(String);
  const isEdit = entries.length > 0 && entries.every((entry) => /^[+-]/.test(entry));
  const tools = new Set(isEdit ? PI_DEFAULT_TOOLS : []);
  for (const entry of entries) tools[entry.startsWith('-') ? 'delete' : 'add'](entry.replace(/^[+-]/, ''));
  bundle.profile.tools = TOOLS.filter((tool) => tools.delete(tool));
  if (tools.size > 0) bundle.notes.push(`${file}: “defaultTools” comes without ${[...tools].join(', ')}.`);
}

/** All of pi's settings but its resources. The bundle's gateways must have been read. */
export function readSettings(reading: Reading, file: string, settings: Fields, modelField = 'defaultModel'): void {
  const { bundle } = reading;
  const models = new Models(reading, settings.defaultProvider);
  const cycle = cyclingList(reading, file, models, settings.enabledModels);
  if (cycle.length > 0) setField(bundle, 'cycle_models', cycle, `${file}: “enabledModels”`);
  const origin = `${file}: “${modelField}”`;
  setField(bundle, 'model', defaultModel(reading, origin, models, settings, cycle), origin);
  readLevels(reading, file, models, settings);
  readTools(reading, file, settings.defaultTools);

  noteLost(
    bundle,
    file,
    Object.keys(settings).filter((field) => !CARRIED.includes(field) && !BOOKKEEPING.includes(field)),
  );
}
