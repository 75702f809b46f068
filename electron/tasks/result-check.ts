import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { z } from 'zod';
import { modernized, needsWrapper, parametersFor, type Schema, WRAPPER_FIELD } from './tool-schema.ts';

const MAX_FAULTS = 10;

const FORMATS = {
  date: z.iso.date(),
  'date-time': z.iso.datetime({ offset: true }),
  duration: z.iso.duration(),
  email: z.email({ pattern: z.regexes.html5Email }),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
  uri: z.url(),
  uuid: z.guid(),
};

const OPTIONS: Options = {
  strict: false, // The drafts say that an unknown keyword or format is only a remark.
  logger: false,
  allErrors: true,
  ownProperties: true,
  formats: Object.fromEntries(
    Object.entries(FORMATS).map(([name, format]) => [name, (text: string) => format.safeParse(text).success]),
  ),
};

export type Judgement = { value: unknown } | { faults: string };

function ajvFor(draft: string, schema: Schema): Ajv {
  if (/draft-0[467]/.test(draft)) return new Ajv(OPTIONS);
  if (draft.includes('2019-09')) return new Ajv2019(OPTIONS);
  if (draft.includes('2020-12')) return new Ajv2020(OPTIONS);
  if (!/^(https?:\/\/json-schema.org\/schema#?)?$/.test(draft))
    throw new Error('“$schema” names none of the drafts 4, 6, 7, 2019-09 and 2020-12');
  const latest = new Ajv2020(OPTIONS);
  // One that names no draft may list a tuple's items in the older way.
  return latest.validateSchema(schema) ? latest : new Ajv(OPTIONS);
}

/** With ajv's own `$async`, a check would give a promise, which passes for a yes. */
function compile({ $schema = '', $async: _dropped, ...schema }: Schema): ValidateFunction {
  const ajv = ajvFor(String($schema), schema);
  const [fault] = ajv.validateSchema(schema) ? [] : (ajv.errors ?? []);
  if (fault) throw new Error(describe(fault));
  return ajv.compile(schema);
}

/** Constrained sampling makes every field required, and has the model write `null` for one that it would leave out. */
function withoutRefusedNulls(value: unknown, errors: ErrorObject[]): unknown {
  const refused = new Set(errors.map(({ instancePath }) => instancePath));
  const clean = (node: unknown, path: string): unknown => {
    if (Array.isArray(node)) return node.map((item, index) => clean(item, `${path}/${index}`));
    if (typeof node !== 'object' || node === null) return node;
    const fields = Object.entries(node).flatMap(([name, field]) => {
      const inner = `${path}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
      return field === null && refused.has(inner) ? [] : [[name, clean(field, inner)]];
    });
    return Object.fromEntries(fields);
  };
  return clean(value, '');
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const named = [params.additionalProperty ?? params.allowedValues ?? []].flat().map((value) => JSON.stringify(value));
  return `${instancePath || 'The result'} ${message}${named.length > 0 ? `: ${named.join(', ')}` : ''}`;
}

/** Judges a model's arguments by a user's schema. Throws if the schema is not one. */
export class ResultCheck {
  readonly parameters: Schema;
  readonly #validate: ValidateFunction;
  readonly #isWrapped: boolean;

  constructor(written: Schema) {
    const schema = modernized(written);
    this.#validate = compile(schema);
    this.#isWrapped = needsWrapper(schema);
    this.parameters = parametersFor(schema);
  }

  judge(input: Record<string, unknown>): Judgement {
    const value = this.#isWrapped ? input[WRAPPER_FIELD] : input;
    if (value === undefined) return { faults: `The result must be given in “${WRAPPER_FIELD}”` };
    if (this.#validate(value)) return { value };
    const errors = this.#validate.errors ?? [];
    const cleaned = withoutRefusedNulls(value, errors);
    if (this.#validate(cleaned)) return { value: cleaned };
    return { faults: errors.slice(0, MAX_FAULTS).map(describe).join('\n') };
  }
}
