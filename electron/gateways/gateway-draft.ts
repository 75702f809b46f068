import type { ParsedInputOf } from '../../shared/contract.ts';
import type { Fields } from '../../shared/fields.ts';
import { DEFAULT_API_KIND, isApiKind } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import type { Catalogue } from './catalogue.ts';
import { type Change, type Edit, enteredValue, headerEdit } from './gateway-edit.ts';
import { defineModel } from './model-definitions.ts';
import type { Model } from './provider.ts';

export type Draft = ParsedInputOf<'gateways.save'>;

/** The models that the user removed. A refresh leaves them out, and adding one again brings it back as it was. */
export function removedModelsIn({ removedModels }: Fields): Model[] {
  return Array.isArray(removedModels) ? removedModels.filter((model) => typeof model?.id === 'string') : [];
}

export function draftEdit(catalogue: Catalogue, draft: Draft, document: Fields): Edit {
  const { baseUrl, key, authHeader, models } = draft;
  const written: Fields[] = Array.isArray(document.models) ? document.models : [];
  if (models.length === 0 && !document.models) {
    const message = '“models” must list at least one model.';
    throw new PierError({ code: 'invalid', message, hint: 'Enter an id as the gateway names it.', field: 'models' });
  }
  const preset = catalogue.presetOf(draft);
  const usualApi = document.baseUrl ? document.api : preset?.endpoint.api;
  const api = draft.api ?? (isApiKind(usualApi) ? usualApi : DEFAULT_API_KIND);
  const removed = removedModelsIn(document);
  const define = (model: Model): Model =>
    removed.find(({ id }) => id === model.id) ??
    (Object.keys(model).length > 1 ? model : defineModel(catalogue, model, { baseUrl, api, preset }));
  const known = new Set(written.map((model) => model?.id));
  const addedModels = models.filter(({ id }) => !known.has(id)).map(define);

  const settings = {
    preset: preset?.id,
    baseUrl,
    api,
    authHeader,
    bearerHeader: catalogue.provider(preset?.id)?.bearerHeader,
  };
  const stillRemoved = removed.filter(({ id }) => !models.some((model) => model.id === id));
  const { changes, entered } = draft.headers
    ? headerEdit(document, ['headers'], draft.headers)
    : { changes: [], entered: [] };
  if (key === null) changes.push([['apiKey'], undefined]);
  if (key) entered.unshift([['apiKey'], enteredValue(key)]);
  return {
    changes: [
      ...Object.entries(settings).flatMap(([name, value]): Change[] => (value === undefined ? [] : [[[name], value]])),
      [['removedModels'], stillRemoved.length ? stillRemoved : undefined],
      ...changes,
    ],
    entered,
    addedModels,
  };
}
