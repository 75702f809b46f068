import type { ShellKey } from '../../shared/gateway.ts';
import { URL_PLACEHOLDER } from '../../shared/gateway-url.ts';
import { PierError } from '../../shared/problem.ts';
import { filledUrl } from './adoption.ts';
import type { Catalogue } from './catalogue.ts';
import type { GatewayEditor } from './gateway-editor.ts';
import type { GatewayParts } from './gateway-parts.ts';
import { defaultModelOf } from './model-definitions.ts';

/** The keys of pi's providers that the user's shell exports. */
export class ShellKeys {
  readonly #parts: GatewayParts;
  readonly #catalogue: Catalogue;
  readonly #editor: GatewayEditor;

  constructor(parts: GatewayParts, catalogue: Catalogue, editor: GatewayEditor) {
    this.#parts = parts;
    this.#catalogue = catalogue;
    this.#editor = editor;
  }

  /** Names only, and none for a provider that is a gateway already. */
  async list(): Promise<ShellKey[]> {
    const environment = await this.#parts.environment.read();
    const added = this.#parts.gateways.list().map(({ provider }) => provider?.preset);
    return this.#catalogue.keyPresets.flatMap((preset) => {
      const variable = preset.keyVariables.find((name) => environment[name]?.trim());
      const url = filledUrl(preset, environment);
      if (!variable || added.includes(preset.id) || url.match(URL_PLACEHOLDER)) return [];
      return { preset: preset.id, name: preset.name, variable, host: new URL(url).host };
    });
  }

  /** The models come from pi's catalogue, so the key is sent nowhere yet. */
  async add(presetId: string, copy: boolean): Promise<{ id: string; defaultModel: string }> {
    const preset = this.#catalogue.keyPreset(presetId);
    const variable = (await this.list()).find((key) => key.preset === presetId)?.variable;
    if (!variable) {
      const message = `Your shell has no key for ${preset.name} that is not in use already.`;
      throw new PierError({ code: 'not_found', message, hint: 'Add the gateway by its key instead.' });
    }
    const text = copy ? ((await this.#parts.environment.read())[variable] ?? '').trim() : variable;
    const key = { from: copy ? 'paste' : 'variable', text } as const;
    const { id, provider } = await this.#editor.adopt(
      presetId,
      {},
      { id: this.#editor.freeName(preset.gatewayName), key },
    );
    return { id, defaultModel: defaultModelOf(provider?.models ?? [], preset) };
  }
}
