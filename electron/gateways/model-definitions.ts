import { withoutUndefined } from '../../shared/fields.ts';
import type { ApiKind, ModelFacts } from '../../shared/models.ts';
import type { Catalogue, KeyPreset } from './catalogue.ts';
import type { BuiltInModel } from './catalogue-file.ts';
import type { Model } from './provider.ts';

/** The gateway for which a model is being defined. */
export interface Setting {
  baseUrl: string;
  api: ApiKind;
  preset?: KeyPreset;
}

/** The catalogue's own bookkeeping is no part of models.json. */
const CARRIED =
  /^(id|name|reasoning|thinkingLevelMap|input|inputLimits|cost|contextWindow|maxTokens|promptCache|samplingParams.*|headers|compat)$/;

/** The `compat` fields that describe the model, wherever it is served. */
const TRAITS = /^(forceAdaptiveThinking|supportsTemperature|thinkingConfig|requiresToolCallId)$/;

function pick(fields: object, names: RegExp): object {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.test(name)));
}

/** A model's own URL, moved along with its provider's. It never leaves the gateway's origin. */
function relocate(own: string, usual: string, actual: string): string {
  const [from, to] = [usual.split('/'), own.split('/')];
  const fork = from.findIndex((segment, index) => segment !== to[index]);
  const shared = fork === -1 ? from.length : fork;
  const base = actual.replace(/\/+$/, '').split('/');
  return [...base.slice(0, Math.max(3, base.length - (from.length - shared))), ...to.slice(shared)].join('/');
}

/** A listed model replaces pi's built-in one whole, so it has to carry all of that one's fields. */
export function builtInDefinition(model: BuiltInModel, { baseUrl, api, preset }: Setting): Model {
  const usual = preset?.endpoint ?? { baseUrl, api };
  const hasOwnUrl = model.baseUrl !== '' && model.baseUrl !== usual.baseUrl;
  return {
    ...(pick(model, CARRIED) as Model),
    ...(model.api !== usual.api && { api: model.api as ApiKind }),
    ...(hasOwnUrl && { baseUrl: relocate(model.baseUrl, usual.baseUrl, baseUrl) }),
  };
}

function borrowedFacts(model: BuiltInModel, { api, preset }: Setting): Partial<Model> {
  const { reasoning, input, contextWindow, maxTokens, cost, thinkingLevelMap, compat = {} } = model;
  // On the user's own hardware, neither a provider's price nor its limits apply.
  if (preset?.kind === 'server' && preset.id !== 'litellm') return withoutUndefined({ reasoning, input });
  const traits = pick(compat, TRAITS);
  return withoutUndefined({
    reasoning,
    input,
    contextWindow,
    maxTokens,
    cost: cost?.input ? cost : undefined,
    ...(model.api === api && { thinkingLevelMap, compat: Object.keys(traits).length ? traits : undefined }),
  });
}

/** What the gateway said of a model, with the gaps filled from pi's catalogue. */
export function defineModel(catalogue: Catalogue, facts: ModelFacts, setting: Setting): Model {
  const { id, cost } = facts;
  const { preset } = setting;
  const isBuiltIn = preset?.kind === 'provider' && preset.endpoint.api === setting.api;
  const own = isBuiltIn ? catalogue.provider(preset.id)?.models.find((model) => model.id === id) : undefined;
  if (own) {
    // pi has tuned these. Only a price that has changed since outranks it.
    const isRepriced = cost && (cost.input !== own.cost?.input || cost.output !== own.cost.output);
    return { ...facts, ...builtInDefinition(own, setting), ...(isRepriced && { cost }) };
  }
  const alike = catalogue.lookAlike(id);
  const model = { ...{ id }, ...(alike && borrowedFacts(alike, setting)), ...facts };
  // A borrowed limit on the reply must fit the window that this gateway has.
  if (!facts.maxTokens && (model.maxTokens ?? 0) > (model.contextWindow ?? Infinity)) delete model.maxTokens;
  return model;
}

export function defaultModelOf(models: ModelFacts[], preset: KeyPreset | undefined): string {
  return (models.find(({ id }) => id === preset?.defaultModel) ?? models[0])?.id ?? '';
}
