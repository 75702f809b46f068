import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { baseUrlSchema } from '../../shared/gateway.ts';
import { API_KINDS, DEFAULT_API_KIND } from '../../shared/models.ts';
import type { Place, Problem } from '../../shared/problem.ts';
import { fieldName, validate, wordIssue } from '../platform/validate.ts';
import type { Provider } from './provider.ts';

type Path = PropertyKey[];

interface Fault {
  path: Path;
  message: string;
}

/** Without these there is nothing to send a request to. */
const essentials = z.object({
  baseUrl: baseUrlSchema,
  api: z.enum(API_KINDS).optional(),
  apiKey: z.string().min(1).optional(),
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
    return faultsOf(issue.errors.toSorted((a, b) => a.length - b.length)[0] ?? [], path);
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
  #schema: z.ZodType | undefined;

  constructor(schemaFile: string) {
    this.#schemaFile = schemaFile;
  }

  check(
    document: Record<string, unknown>,
    origin: { path: string; place: Place },
  ): { provider: Provider; problems: Problem[] } {
    const { api = DEFAULT_API_KIND, models } = validate(essentials, document, origin);
    const { format: _format, ...fields } = structuredClone(document);
    const problems: Problem[] = [];
    const mend = (part: object, nameOf: (path: Path) => string): void => {
      for (let fault = this.#firstFault(part); fault; fault = this.#firstFault(part)) {
        const removed = remove(part, fault.path);
        problems.push({
          code: 'invalid',
          message: `${origin.path}: “${nameOf(fault.path)}” ${fault.message}, so “${nameOf(removed)}” is ignored.`,
          hint: 'Correct it in that file.',
          place: origin.place,
        });
      }
    };

    const provider = { ...fields, api, models: [] };
    mend(provider, fieldName);
    // Each model is checked alone, so that mending one costs the same however many there are.
    const checked = structuredClone(models).flatMap((model, index) => {
      const alone = { models: [model] };
      mend(alone, (path) => fieldName(path.with(1, index)));
      return alone.models;
    });
    return { provider: { ...provider, models: checked } as Provider, problems };
  }

  #firstFault(provider: object): Fault | undefined {
    this.#schema ??= this.#loadSchema();
    const { error } = this.#schema.safeParse(provider, { error: wordIssue });
    const issues = (error ?? modelRules.safeParse(provider, { error: wordIssue }).error)?.issues ?? [];
    return faultsOf(issues)[0];
  }

  #loadSchema(): z.ZodType {
    const { $schema, $defs, properties } = JSON.parse(readFileSync(this.#schemaFile, 'utf8'));
    const [provider] = Object.values<object>(properties.providers.patternProperties);
    return z.fromJSONSchema({ $schema, $defs, ...provider });
  }
}
