import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { Fields } from '../../shared/fields.ts';
import { baseUrlSchema } from '../../shared/gateway-url.ts';
import { API_KINDS, DEFAULT_API_KIND } from '../../shared/models.ts';
import type { Place } from '../../shared/place.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { forEachInSlices } from '../platform/breathe.ts';
import { fieldName, validate, wordIssue } from '../platform/validate.ts';
import type { Provider } from './provider.ts';

type Path = PropertyKey[];

const MAX_REMEMBERED_MODELS = 20_000;
/** Compiling pi's schema takes longer than checking this many models without, and start-up would wait for it. */
const COMPILE_AFTER = 100;

interface Fault {
  path: Path;
  message: string;
}

/** The keywords that pi's schema uses. */
export interface JsonSchema {
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  type?: string;
  const?: string;
  enum?: string[];
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  description?: string;
  default?: unknown;
}

/** A fault, and what is left out because of it. */
interface Mending extends Fault {
  removed: Path;
}

/** Without these there is nothing to send a request to. */
const essentials = z.object({
  baseUrl: baseUrlSchema,
  api: z.enum(API_KINDS).optional(),
  apiKey: z.string().min(1).optional(),
  bearerHeader: z
    .string()
    .regex(/^[\w-]+$/, 'must be a header name')
    .optional(),
  models: z.array(z.unknown()),
});

/** What the broker needs of a model beyond pi's schema. */
const modelRules = z.object({
  models: z.array(
    z.object({
      baseUrl: baseUrlSchema.optional(),
      api: z.enum(API_KINDS).optional(),
    }),
  ),
});

/** Of a union's branches, the one that came closest says what was meant. */
function faultsOf(issues: z.core.$ZodIssue[], prefix: Path = []): Fault[] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...issue.path];
    if (issue.code !== 'invalid_union') return [{ path, message: issue.message }];
    const words = issue.errors
      .flat()
      .flatMap((inner) => (inner.code === 'invalid_value' && !inner.path.length ? inner.values : []));
    if (words.length >= issue.errors.length) return [{ path, message: `must be one of ${words.join(', ')}` }];
    // A chat model with several faults is still not an image model that lacks its type.
    const ofItsType = issue.errors.filter((branch) => !branch.some((inner) => fieldName(inner.path) === 'type'));
    const branches = ofItsType.length > 0 ? ofItsType : issue.errors;
    return faultsOf(branches.toSorted((a, b) => a.length - b.length)[0] ?? [], path);
  });
}

/** A model that would be sent somewhere other than was meant is left out whole. */
const DECISIVE_MODEL_FIELDS: PropertyKey[] = ['id', 'baseUrl', 'api'];

/** Removes the value at fault or, where the fault is that it is missing, the value that needs it. Returns its path. */
function remove(document: object, path: Path): Path {
  const cut = path[0] === 'models' && DECISIVE_MODEL_FIELDS.includes(path[2] ?? '') ? path.slice(0, 2) : path;
  const parent = cut.slice(0, -1).reduce((value, key) => Reflect.get(value, key), document);
  const key = cut.at(-1) as PropertyKey;
  if (!Object.hasOwn(parent, key)) return remove(document, cut.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else Reflect.deleteProperty(parent, key);
  return cut;
}

/** pi discards its whole models.json over one wrong field. This names each such field and leaves out only that. */
export class ProviderChecker {
  readonly #schemaFile: string;
  #jsonSchema: JsonSchema | undefined;
  #schema: z.ZodType | undefined;
  /** The JSON of models that had no fault. An edit or an import checks the same thousands several times over. */
  readonly #sound = new Set<string>();

  constructor(schemaFile: string) {
    this.#schemaFile = schemaFile;
  }

  /** pi's schema for one provider. */
  get jsonSchema(): JsonSchema {
    if (this.#jsonSchema) return this.#jsonSchema;
    const { $schema, $defs, properties } = JSON.parse(readFileSync(this.#schemaFile, 'utf8'));
    const [provider] = Object.values<object>(properties.providers.patternProperties);
    this.#jsonSchema = { $schema, $defs, ...provider } as JsonSchema;
    return this.#jsonSchema;
  }

  check(document: Fields, origin: { path: string; place: Place }): { provider: Provider; problems: Problem[] } {
    validate(essentials, document, origin);
    const { provider, mendings } = this.#mend(document);
    const problems = mendings.map(
      ({ path, message, removed }): Problem => ({
        code: 'invalid',
        message: `${origin.path}: “${fieldName(path)}” ${message}, so “${fieldName(removed)}” is ignored.`,
        hint: 'Correct it in that file.',
        place: origin.place,
      }),
    );
    return { provider, problems };
  }

  requireEssentials(document: Fields): void {
    validate(essentials, document);
  }

  /** A fault that the file had before does not stand in the way of an edit elsewhere. */
  refuseNewFaults(before: Fields, after: Fields): void {
    this.requireEssentials(after);
    const known = new Set(Array.isArray(before.models) ? before.models.map((model) => JSON.stringify(model)) : []);
    const models = (after.models as Fields[]).filter((model) => !known.has(JSON.stringify(model)));
    const { mendings } = this.#mend({ ...after, models });
    if (mendings.length === 0) return;

    const fieldOf = ({ path }: Fault): string => fieldName(path[0] === 'models' ? path.slice(2) : path);
    const keyOf = (fault: Fault, list: unknown): string =>
      `${fault.path[0] === 'models' && (list as Fields[])[fault.path[1] as number]?.id} ${fieldOf(fault)} ${fault.message}`;
    const old = new Set(this.#mend(before).mendings.map((fault) => keyOf(fault, before.models)));
    const fault = mendings.find((candidate) => !old.has(keyOf(candidate, models)));
    if (!fault) return;
    const field = fieldOf(fault);
    throw new PierError({
      code: 'invalid',
      message: `“${field}” ${fault.message}.`,
      hint: 'Correct it and save again.',
      field,
    });
  }

  /** Takes its time over many new models, so that the checks that follow find them known. */
  checkAhead(models: unknown[]): Promise<void> {
    return forEachInSlices(models, (model) => this.#sound.has(JSON.stringify(model)) || this.#mendModel(model, 0));
  }

  #mend(document: Fields): { provider: Provider; mendings: Mending[] } {
    const { format: _format, removedModels: _removed, api = DEFAULT_API_KIND, models, ...fields } = document;
    const provider = structuredClone({ ...fields, api, models: [] });
    const own = this.#mendPart(provider, (path) => path);
    const checked = (Array.isArray(models) ? models : []).map((model, index) => this.#mendModel(model, index));
    return {
      provider: { ...provider, models: checked.flatMap(({ kept }) => kept) } as Provider,
      mendings: [...own, ...checked.flatMap(({ mendings }) => mendings)],
    };
  }

  /** Each model is checked alone, so that mending one costs the same however many there are. */
  #mendModel(model: unknown, index: number): { kept: unknown[]; mendings: Mending[] } {
    const text = JSON.stringify(model);
    if (this.#sound.has(text)) return { kept: [JSON.parse(text)], mendings: [] };
    const alone = { models: [structuredClone(model)] };
    const mendings = this.#mendPart(alone, (path) => path.with(1, index));
    if (this.#sound.size >= MAX_REMEMBERED_MODELS) this.#sound.clear();
    if (mendings.length === 0) this.#sound.add(text);
    return { kept: alone.models, mendings };
  }

  #mendPart(part: object, locate: (path: Path) => Path): Mending[] {
    const mendings: Mending[] = [];
    for (let fault = this.#firstFault(part); fault; fault = this.#firstFault(part))
      mendings.push({ ...fault, path: locate(fault.path), removed: locate(remove(part, fault.path)) });
    return mendings;
  }

  #firstFault(provider: object): Fault | undefined {
    this.#schema ??= z.fromJSONSchema(this.jsonSchema as z.core.JSONSchema.JSONSchema);
    const { error } = this.#schema.safeParse(provider, { error: wordIssue, jitless: this.#sound.size < COMPILE_AFTER });
    const issues = (error ?? modelRules.safeParse(provider, { error: wordIssue }).error)?.issues ?? [];
    return faultsOf(issues)[0];
  }
}
