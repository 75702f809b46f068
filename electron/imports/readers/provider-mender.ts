import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { URL_PLACEHOLDER } from '../../../shared/gateway-url.ts';
import { problemOf } from '../../../shared/problem.ts';
import { completeProvider } from '../../gateways/adoption.ts';
import { OVERRIDE_FIELDS } from '../../gateways/provider.ts';
import { breathe } from '../../platform/breathe.ts';
import { asNumber, countValues } from './documents.ts';
import { LIMITS, requireCount } from './limits.ts';
import type { Reading } from './reading.ts';

/** What the checker needs around a part that is checked alone. */
const SURROUNDINGS = { baseUrl: 'https://part.invalid', models: [] };

function withNumbers(model: unknown): unknown {
  if (!isFields(model)) return model;
  const mended = { ...model };
  for (const field of ['contextWindow', 'maxTokens']) if (field in model) mended[field] = asNumber(model[field]);
  if (isFields(model.cost))
    mended.cost = Object.fromEntries(Object.entries(model.cost).map(([kind, price]) => [kind, asNumber(price)]));
  return mended;
}

/**
 * pi discards a whole models.json over one wrong field. This names each, and leaves out only that. The checker goes over
 * all that it is given once for each fault, so it is given one small part at a time.
 */
export class ProviderMender {
  readonly #reading: Reading;
  #models = 0;
  #faults = 0;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** Gives nothing for a provider to which no request could be sent. */
  async mend(origin: string, id: string, written: Fields): Promise<Fields | undefined> {
    const { catalogue, checker } = this.#reading;
    const { format: _format, models: listed, removedModels, ...fields } = written;
    if ('apiKey' in fields && !(typeof fields.apiKey === 'string' && fields.apiKey.trim())) {
      this.#note(`${origin}: “apiKey” holds no key, so it is ignored.`);
      delete fields.apiKey;
    }
    const models = this.#modelList(origin, listed, completeProvider(catalogue, id, fields, {}).models);
    const { baseUrl, api } = completeProvider(catalogue, id, { ...fields, models }, {});
    if (this.#restsOnPi(id, fields, baseUrl))
      return { ...fields, models: models.filter((model) => typeof fieldsOf(model).id === 'string') };
    try {
      if (/\{env:|\$\{/.test(String(baseUrl)))
        throw new Error('“baseUrl” holds a variable, which Pier does not fill in there.');
      checker.requireEssentials({ ...fields, baseUrl, api, models });
    } catch (error) {
      this.#note(`${origin} is left out: ${problemOf(error).message}`);
      return undefined;
    }

    const mended = { ...(await this.#mendFields(origin, fields)), models: await this.#mendModels(origin, models) };
    if (mended.models.length === 0 && !catalogue.provider(id))
      this.#note(`${origin} lists no models. Add them under Gateways.`);
    return Array.isArray(removedModels) ? { ...mended, removedModels } : mended;
  }

  /** One of pi's own providers whose address comes from a sign-in or from the user's variables. */
  #restsOnPi(id: string, fields: Fields, baseUrl: unknown): boolean {
    const { catalogue } = this.#reading;
    if (fields.credentials === 'pi') return true;
    return (
      Boolean(catalogue.provider(id)) && (baseUrl === undefined || Boolean(String(baseUrl).match(URL_PLACEHOLDER)))
    );
  }

  /** People also write a list of ids, or an object by id. */
  #modelList(origin: string, listed: unknown, supplied: unknown[]): unknown[] {
    if (listed === undefined) return [];
    if (!Array.isArray(listed))
      this.#note(`${origin}: “models” must be a list, so it is ${isFields(listed) ? 'read as one' : 'ignored'}.`);
    const models: unknown[] = Array.isArray(listed)
      ? listed
      : Object.entries(fieldsOf(listed)).map(([id, model]) => ({ id, ...fieldsOf(model) }));
    this.#models += models.length;
    requireCount('models', this.#models, LIMITS.models);

    const builtIn = new Map(supplied.map((model) => [fieldsOf(model).id, model]));
    return models.map((id, index) => {
      if (typeof id !== 'string') return id;
      const known = builtIn.get(id);
      const outcome = known ? 'pi’s own model of that id' : 'a model’s id';
      this.#reading.bundle.notes.push(
        `${origin}: “models[${index}]” must be an object, so its text is taken for ${outcome}.`,
      );
      return known ?? { id };
    });
  }

  async #mendFields(origin: string, fields: Fields): Promise<Fields> {
    const tables: string[] = OVERRIDE_FIELDS.filter((field) => isFields(fields[field]));
    const rest = Object.entries(fields).filter(([field]) => !tables.includes(field));
    const checked = await this.#check(origin, Object.fromEntries(rest));
    const mended: Fields = Object.fromEntries(
      rest.flatMap(([field]) => (field in checked ? [[field, checked[field]]] : [])),
    );
    for (const table of tables) {
      const overrides = Object.entries(fieldsOf(fields[table]));
      this.#models += overrides.length;
      requireCount('models', this.#models, LIMITS.models);
      const kept: Fields = {};
      for (const [id, override] of overrides)
        Object.assign(kept, (await this.#check(origin, { [table]: { [id]: override } }))[table]);
      mended[table] = kept;
    }
    return mended;
  }

  async #mendModels(origin: string, models: unknown[]): Promise<Fields[]> {
    const byId = new Map<unknown, Fields>();
    for (const [index, written] of models.entries()) {
      for (const model of (await this.#check(origin, { models: [withNumbers(written)] }, index)).models as Fields[]) {
        if (byId.has(model.id))
          this.#note(`${origin}: “models[${index}]” has the id of an earlier model, and replaces it.`);
        // With each of its kinds of input left out, a model could be sent nothing.
        if (String(model.input) === '') delete model.input;
        byId.set(model.id, model);
      }
    }
    return [...byId.values()];
  }

  async #check(origin: string, part: Fields, index = 0): Promise<Fields> {
    await breathe();
    requireCount('values in one model or provider', countValues(part), LIMITS.values);
    const place = { section: 'gateways' } as const;
    const { provider, problems } = this.#reading.checker.check({ ...SURROUNDINGS, ...part }, { path: origin, place });
    for (const { message } of problems) this.#note(message.replaceAll('“models[0]', `“models[${index}]`));
    return { ...provider };
  }

  #note(text: string): void {
    requireCount('faults', ++this.#faults, LIMITS.faults);
    this.#reading.bundle.notes.push(text);
  }
}
