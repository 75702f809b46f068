import { isFields } from '../../../shared/fields.ts';
import type { Discovery, Endpoint, LocalServer, Refresh } from '../../../shared/gateway.ts';
import { nameFromUrl, withoutEndpoint } from '../../../shared/gateway-url.ts';
import type { ModelFacts } from '../../../shared/models.ts';
import { PierError, problemOf } from '../../../shared/problem.ts';
import { flatMapInSlices } from '../../platform/breathe.ts';
import type { Catalogue, KeyPreset } from '../catalogue.ts';
import type { GatewayEditor } from '../gateway-editor.ts';
import type { GatewayParts } from '../gateway-parts.ts';
import { defaultModelOf, defineModel } from '../model-definitions.ts';
import { SERVERS, serverUrl } from '../presets.ts';
import { storedAccess, typedAccess } from './access.ts';
import { type Access, EndpointClient } from './endpoint-client.ts';
import { apiInUrl, readListing, type Target } from './listing.ts';
import { factsOf } from './model-facts.ts';
import { withDetails } from './server-details.ts';

/** A server on this machine answers at once, or is something else. */
const LOCAL_PATIENCE_MS = 8000;

export interface Search {
  cancelled: AbortSignal;
  update(count: number): void;
}

type Found = Omit<Discovery, 'id' | 'preset' | 'defaultModel'> & { preset?: KeyPreset };

/** Asks gateways which models they have. */
export class Discoverer {
  readonly #parts: GatewayParts;
  readonly #catalogue: Catalogue;
  readonly #editor: GatewayEditor;

  constructor(parts: GatewayParts, catalogue: Catalogue, editor: GatewayEditor) {
    this.#parts = parts;
    this.#catalogue = catalogue;
    this.#editor = editor;
  }

  async discover(endpoint: Endpoint, search: Search): Promise<Discovery> {
    const chosen = this.#catalogue.presetOf(endpoint);
    const name = chosen?.gatewayName ?? nameFromUrl(endpoint.baseUrl);
    const builtIn = this.#catalogue.provider(chosen?.id);
    // Where the URL was only recognised, the catalogue has its right form.
    const baseUrl = chosen && !endpoint.preset ? chosen.endpoint.baseUrl : endpoint.baseUrl;
    const api = endpoint.api ?? (builtIn ? chosen?.endpoint.api : apiInUrl(baseUrl));
    const access = await typedAccess(this.#parts.secrets, name, endpoint);
    const { preset, ...found } = await this.#find(
      access,
      { baseUrl, api, bearerHeader: builtIn?.bearerHeader },
      chosen,
      search,
    );
    const id = this.#editor.freeName(preset?.gatewayName ?? name);
    return { ...found, id, preset: preset?.id, defaultModel: defaultModelOf(found.models, preset) };
  }

  async refresh(id: string, search: Search): Promise<Refresh> {
    const provider = this.#parts.gateways.provider(id);
    const access = await storedAccess(this.#parts.secrets, id, provider);
    const preset =
      this.#catalogue.findKeyPreset(provider.preset) ?? this.#catalogue.presetOf({ baseUrl: provider.baseUrl });
    const { models, note } = await this.#find(access, provider, preset, search);
    const merged = await this.#editor.mergeModels(id, models);
    const listed = new Set(models.map((model) => model.id));
    return {
      added: (merged.provider?.models.length ?? 0) - provider.models.length,
      unlisted: note ? [] : provider.models.map((model) => model.id).filter((model) => !listed.has(model)),
      note,
    };
  }

  /** Sends no key, and only to the addresses that these servers have by default. */
  localServers(cancelled: AbortSignal): Promise<LocalServer[]> {
    const search = {
      cancelled: AbortSignal.any([cancelled, AbortSignal.timeout(LOCAL_PATIENCE_MS)]),
      update: () => {},
    };
    const looks = SERVERS.filter(({ owner }) => owner).map(async (server) => {
      const place = { name: server.name, baseUrl: serverUrl(server) };
      try {
        return { ...place, found: await this.discover({ preset: server.id, baseUrl: place.baseUrl }, search) };
      } catch (error) {
        const problem = problemOf(error);
        return problem.code === 'key' || problem.code === 'model' ? { ...place, problem } : place;
      }
    });
    return Promise.all(looks);
  }

  async #find(access: Access, target: Target, preset: KeyPreset | undefined, search: Search): Promise<Found> {
    const builtIn = this.#catalogue.provider(preset?.id);
    const client = new EndpointClient(this.#parts.send, access, search.cancelled);
    if (!preset || !builtIn) return this.#list(client, target, preset, search);

    const setting = {
      baseUrl: withoutEndpoint(target.baseUrl).replace(/\/+$/, ''),
      api: target.api ?? preset.endpoint.api,
      preset,
    };
    const fromCatalogue = (reason: string): Found => ({
      ...setting,
      models: builtIn.models.map(({ id }) => defineModel(this.#catalogue, { id }, setting)),
      note: `${reason} These are the models that pi knows for ${preset.name}.`,
    });
    if (setting.api === 'azure-openai-responses') return fromCatalogue('Azure does not list your deployments.');
    try {
      return await this.#list(client, target, preset, search);
    } catch (error) {
      const { code, message } = problemOf(error);
      const isOwnUrl = setting.baseUrl === preset.endpoint.baseUrl;
      if (code === 'key' || search.cancelled.aborted || (code === 'unreachable' && !isOwnUrl)) throw error;
      return fromCatalogue(message);
    }
  }

  async #list(client: EndpointClient, target: Target, chosen: KeyPreset | undefined, search: Search): Promise<Found> {
    const listing = await readListing(client, target, search.update);
    const { api, authHeader, entries, note } = listing;
    // pi knows best where a provider takes prompts, wherever its list was found.
    const isUsual =
      chosen?.kind === 'provider' && chosen.endpoint.baseUrl === target.baseUrl && chosen.endpoint.api === api;
    const { baseUrl } = isUsual ? target : listing;
    const owners = new Set(entries.map((entry) => (isFields(entry) ? entry.owned_by : undefined)));
    const recognised = SERVERS.find(({ owner }) => owner && owners.has(owner));
    const preset = chosen ?? (recognised && this.#catalogue.keyPreset(recognised.id));
    // LiteLLM gives OpenAI as the owner of everything.
    const server = preset?.id ?? (owners.size === 1 && owners.has('openai') ? 'litellm' : undefined);

    const detailed = await withDetails(client, listing, server);
    const listed = await flatMapInSlices(detailed, (entry) => [factsOf(entry) ?? []].flat());
    search.cancelled.throwIfAborted();
    const unique = new Map<string, ModelFacts>(listed.map((facts) => [facts.id, facts]));
    const setting = { baseUrl, api, preset };
    const models = await flatMapInSlices(unique.values(), (facts) => [defineModel(this.#catalogue, facts, setting)]);
    if (models.length > 0) return { baseUrl, api, authHeader, models, note, preset };
    throw new PierError({
      code: 'model',
      message: `${client.access.origin} lists no models for chat.`,
      hint: 'Load one there, or enter the models by hand.',
    });
  }
}
