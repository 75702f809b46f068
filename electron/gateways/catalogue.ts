import { readFileSync } from 'node:fs';
import type { Preset } from '../../shared/gateway.ts';
import { unknownPreset } from '../../shared/gateway-text.ts';
import { withoutEndpoint } from '../../shared/gateway-url.ts';
import { PierError } from '../../shared/problem.ts';
import type { BuiltInModel, BuiltInProvider, CatalogueFile } from './catalogue-file.ts';
import { providerPreset, SERVERS, serverPreset } from './presets.ts';

export type KeyPreset = Preset & Required<Pick<Preset, 'endpoint'>>;

const takesKey = (preset: Preset): preset is KeyPreset => preset.endpoint !== undefined;
const bareUrl = (url: string): string => withoutEndpoint(url).replace(/(\/v1(beta)?)?\/*$/, '');
const bareId = (id: string): string => id.slice(id.lastIndexOf('/') + 1).toLowerCase();

/** pi's providers and models. The file is large, so it is read at the first question and never at start-up. */
export class Catalogue {
  readonly #path: string;
  #file: CatalogueFile | undefined;
  #presets: Preset[] | undefined;
  #byId: Map<string, BuiltInModel[]> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  get presets(): Preset[] {
    this.#presets ??= [
      ...this.#read().providers.flatMap((provider) => (provider.models.length ? providerPreset(provider) : [])),
      ...SERVERS.map(serverPreset),
    ];
    return this.#presets;
  }

  get keyPresets(): KeyPreset[] {
    return this.presets.filter(takesKey);
  }

  provider(id: string | undefined): BuiltInProvider | undefined {
    return this.#read().providers.find((provider) => provider.id === id);
  }

  findKeyPreset(id: string | undefined): KeyPreset | undefined {
    return this.keyPresets.find((preset) => preset.id === id);
  }

  keyPreset(id: string): KeyPreset {
    const preset = this.findKeyPreset(id);
    if (preset) return preset;
    throw new PierError(unknownPreset(id));
  }

  /** The preset that was chosen, or else the provider of pi's whose URL this is. */
  presetOf({ preset, baseUrl }: { preset?: string; baseUrl: string }): KeyPreset | undefined {
    if (preset) return this.keyPreset(preset);
    return this.keyPresets.find(
      ({ kind, endpoint }) => kind === 'provider' && bareUrl(endpoint.baseUrl) === bareUrl(baseUrl),
    );
  }

  compatFields(api: string): string[] {
    return this.#read().compatFields[api] ?? [];
  }

  /** The same model at some provider of pi's, whatever prefix a proxy has given its id. */
  lookAlike(id: string): BuiltInModel | undefined {
    // A model's maker lists fewer models than those who resell it.
    this.#byId ??= Map.groupBy(
      this.keyPresets
        .map((preset) => this.provider(preset.id)?.models ?? [])
        .toSorted((a, b) => a.length - b.length)
        .flat(),
      (model) => bareId(model.id),
    );
    // A plain word such as "auto" names a different thing at each gateway.
    const candidates = /[\d-]/.test(bareId(id)) ? this.#byId.get(bareId(id)) : undefined;
    return candidates?.find(({ cost }) => cost?.input) ?? candidates?.[0];
  }

  #read(): CatalogueFile {
    this.#file ??= JSON.parse(readFileSync(this.#path, 'utf8')) as CatalogueFile;
    return this.#file;
  }
}
