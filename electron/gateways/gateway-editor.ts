import { z } from 'zod';
import { type Fields, isFields } from '../../shared/fields.ts';
import { headerRowsSchema, type KeyEntry } from '../../shared/gateway.ts';
import type { ModelFacts } from '../../shared/models.ts';
import { freeName, nameSchema } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import { Serial } from '../platform/async.ts';
import { refuseDeviceName, unlikeDevice } from '../platform/device-names.ts';
import { validate } from '../platform/validate.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { completeProvider } from './adoption.ts';
import type { Catalogue } from './catalogue.ts';
import { type Draft, draftEdit, removedModelsIn } from './gateway-draft.ts';
import { type Change, type Edit, type Entered, enteredValue, headerEdit } from './gateway-edit.ts';
import type { GatewayParts } from './gateway-parts.ts';
import { type Gateway, noSuchModel, signInSchema } from './gateway-store.ts';
import { GatewayWriter } from './gateway-writer.ts';
import type { Model } from './provider.ts';
import { secretSites } from './secret-sites.ts';

const asChanges = (fields: Fields): Change[] => Object.entries(fields).map(([name, value]) => [[name], value]);

/** A list in place of `headers` is the rows of a form. */
function patchEdit(document: Fields, changes: Change[]): Edit {
  const edits = changes.map(([path, value]) => {
    if (path.at(-1) !== 'headers' || !Array.isArray(value)) return { changes: [[path, value] as Change], entered: [] };
    return headerEdit(document, path, validate(headerRowsSchema, value));
  });
  return { changes: edits.flatMap((edit) => edit.changes), entered: edits.flatMap((edit) => edit.entered) };
}

/** Every change that can be made to a gateway, one at a time. */
export class GatewayEditor {
  readonly #parts: GatewayParts;
  readonly #catalogue: Catalogue;
  readonly #writer: GatewayWriter;
  readonly #saves = new Serial();

  constructor(parts: GatewayParts, catalogue: Catalogue) {
    this.#parts = parts;
    this.#catalogue = catalogue;
    this.#writer = new GatewayWriter(parts);
  }

  save(draft: Draft): Promise<Gateway> {
    const { id, mode } = draft;
    const { gateways } = this.#parts;
    return this.#write(id, (document) => {
      if (mode === 'merge' && gateways.ids().includes(id)) gateways.provider(id);
      else this.#requireFree(id);
      return draftEdit(this.#catalogue, draft, document);
    });
  }

  /** Records a provider of pi's whose credentials stay pi's own, or brings its list of models up to date. */
  saveSignIn(id: string, models: ModelFacts[]): Promise<Gateway> {
    return this.#write(id, () => {
      if (!this.#parts.gateways.find(id)?.signIn) this.#requireFree(id);
      return {
        changes: asChanges({ credentials: 'pi', ...validate(signInSchema, { models }) }),
        toleratesFaults: true,
      };
    });
  }

  /** Sets fields, or with `undefined` removes them. With a model, the paths start at that model. */
  patch(id: string, changes: Change[], model?: string): Promise<Gateway> {
    return this.#edit(id, (document) => {
      if (model === undefined) return patchEdit(document, changes);
      const ids = (document.models as unknown[]).map((entry) => isFields(entry) && entry.id);
      const index = ids.indexOf(model);
      if (index === -1) throw noSuchModel(id, model);
      const [, twin] =
        changes.find(([path, value]) => `${path}` === 'id' && value !== model && ids.includes(value)) ?? [];
      if (twin) {
        const message = `The gateway “${id}” already has a model “${twin}”.`;
        throw new PierError({ code: 'conflict', message, hint: 'Choose another id.', field: 'id' });
      }
      return patchEdit(
        document,
        changes.map(([path, value]) => [['models', index, ...path], value]),
      );
    });
  }

  /** Adds the models that are new, and to the others only the fields that they lack. */
  mergeModels(id: string, models: Model[]): Promise<Gateway> {
    return this.#edit(id, (document) => {
      const removed = new Set(removedModelsIn(document).map((model) => model.id));
      return { addedModels: models.filter((model) => !removed.has(model.id)) };
    });
  }

  removeModels(id: string, models: string[]): Promise<Gateway> {
    return this.#edit(id, (document) => {
      const entries = (document.models as Model[]).filter((entry) => models.includes(entry?.id));
      return { changes: [[['removedModels'], [...removedModelsIn(document), ...entries]]], removedModels: models };
    });
  }

  /** Returns the token that undoes it. */
  async trashModels(id: string, models: string[]): Promise<string> {
    await this.removeModels(id, models);
    const restore = (document: Fields): Edit => {
      const { baseUrl } = this.#parts.gateways.provider(id);
      const draft: Draft = { mode: 'merge', id, baseUrl, models: models.map((model) => ({ id: model })) };
      return draftEdit(this.#catalogue, draft, document);
    };
    return this.#parts.trash.put({ onRestored: async () => void (await this.#edit(id, restore)) });
  }

  /**
   * Stores an entry of the user's own models.json, whose references they have seen and agreed to. For one of pi's
   * providers a key is enough. `as` gives the gateway another name than the entry's, or another key.
   */
  async adopt(id: string, entry: object, as: { id?: string; key?: KeyEntry } = {}): Promise<Gateway> {
    const name = as.id ?? id;
    const provider = completeProvider(this.#catalogue, id, entry as Fields, await this.#parts.environment.read());
    const { format: _format, credentials: _credentials, models, ...fields } = provider;
    const entered = secretSites(provider).map(({ path, text }): Entered => [path, parseStoredValue(text)]);
    if (as.key) entered.push([['apiKey'], enteredValue(as.key)]);
    return this.#write(name, () => {
      this.#requireFree(name);
      this.#parts.gateways.checker.requireEssentials(provider);
      return { changes: asChanges(fields), models, entered, toleratesFaults: true };
    });
  }

  /** Returns the token that undoes it. */
  remove(id: string): Promise<string> {
    const { gateways } = this.#parts;
    return this.#saves.run(async () => {
      if (!gateways.ids().includes(id)) throw gateways.missing(id);
      const token = this.#writer.discard(id);
      gateways.changed.emit();
      return token;
    });
  }

  freeName(wanted: string): string {
    return freeName(unlikeDevice(wanted), [TOUR, ...this.#parts.gateways.ids()]);
  }

  #edit(id: string, editOf: (document: Fields) => Edit): Promise<Gateway> {
    const { gateways } = this.#parts;
    return this.#write(id, (document) => {
      if (id === TOUR) throw gateways.missing(id);
      gateways.provider(id);
      return editOf(document);
    });
  }

  #write(id: string, editOf: (document: Fields) => Edit): Promise<Gateway> {
    const { gateways } = this.#parts;
    return this.#saves.run(async () => {
      await this.#writer.write(id, editOf);
      gateways.changed.emit();
      return gateways.find(id) as Gateway;
    });
  }

  /** pi and two of the three platforms' file systems ignore case. */
  #requireFree(id: string): void {
    validate(z.object({ id: nameSchema }), { id });
    refuseDeviceName(id, 'id');
    const twin = [TOUR, ...this.#parts.gateways.ids()].find((other) => other.toLowerCase() === id.toLowerCase());
    if (twin === undefined) return;
    throw new PierError({
      code: 'conflict',
      message: `There is already a gateway “${twin}”.`,
      hint: 'Choose another name.',
      field: 'id',
    });
  }
}
