import { type Fields, fieldsOf, withoutUndefined } from '../../shared/fields.ts';
import { URL_PLACEHOLDER } from '../../shared/gateway-url.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Catalogue, KeyPreset } from './catalogue.ts';
import { builtInDefinition } from './model-definitions.ts';

export function filledUrl({ endpoint }: KeyPreset, environment: Environment): string {
  return endpoint.baseUrl.replace(URL_PLACEHOLDER, (placeholder, name) => environment[name] || placeholder);
}

/** An entry of the user's models.json as a whole gateway. For one of pi's own providers, pi would supply the rest. */
export function completeProvider(
  catalogue: Catalogue,
  id: string,
  entry: Fields,
  environment: Environment,
): Fields & { models: unknown[] } {
  const own: unknown[] = Array.isArray(entry.models) ? entry.models : [];
  const builtIn = catalogue.provider(id);
  const preset = builtIn && catalogue.findKeyPreset(id);
  if (!preset) return { ...entry, baseUrl: entry.baseUrl ?? fieldsOf(own[0]).baseUrl, models: own };

  const { api } = preset.endpoint;
  const baseUrl = String(entry.baseUrl ?? filledUrl(preset, environment));
  const replaced = new Set(own.map((model) => fieldsOf(model).id));
  const supplied = builtIn.models
    .filter((model) => !replaced.has(model.id))
    .map((model) => {
      const definition = builtInDefinition(model, { baseUrl, api, preset });
      // As in pi, the entry's URL and `compat` outrank a built-in model's, and its API kind does not.
      return withoutUndefined({
        ...definition,
        baseUrl: entry.baseUrl ? undefined : definition.baseUrl,
        api: model.api === (entry.api ?? api) ? undefined : model.api,
        compat: model.compat && { ...model.compat, ...fieldsOf(entry.compat) },
      });
    });
  return { preset: id, api, bearerHeader: builtIn.bearerHeader, ...entry, baseUrl, models: [...own, ...supplied] };
}
