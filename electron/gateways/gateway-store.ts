import { z } from 'zod';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { THINKING_LEVELS } from '../../shared/thinking.ts';
import { TOUR } from '../../shared/tour.ts';
import { listFolder, ParsedFiles, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { parseDocument } from '../home/jsonc.ts';
import { Signal } from '../platform/signal.ts';
import { validate } from '../platform/validate.ts';
import type { Model, Provider } from './provider.ts';
import type { ProviderChecker } from './provider-checker.ts';

export interface Gateway {
  id: string;
  path: string;
  /** With neither this nor `signIn`, the file cannot be used at all, and the first problem says why. */
  provider?: Provider;
  /** For a provider of pi's, by its id, whose credentials stay pi's own and so bypass the broker. */
  signIn?: { models: Model[] };
  problems: Problem[];
}

/** pi has its own definitions of these models, so only what Pier shows of them is read. */
export const signInSchema = z.object({
  models: z.array(
    z.object({
      id: z.string().min(1),
      name: z.string().optional(),
      reasoning: z.boolean().optional(),
      thinkingLevelMap: z.partialRecord(z.enum(THINKING_LEVELS), z.string().nullable()).optional(),
      input: z.array(z.string()).optional(),
      contextWindow: z.number().optional(),
      cost: z.object({ input: z.number(), output: z.number() }).optional(),
    }),
  ),
});

export function modelsOf(gateway: Gateway | undefined): Model[] {
  return (gateway?.provider ?? gateway?.signIn)?.models ?? [];
}

export function noSuchModel(gateway: string, model: string): PierError {
  const message = `The gateway “${gateway}” has no model “${model}”.`;
  return new PierError({ code: 'not_found', message, hint: 'It may have been removed from its file.' });
}

/** Reads the gateways' files. */
export class GatewayStore {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly checker: ProviderChecker;
  readonly #tour: Provider;
  readonly #files = new ParsedFiles<Gateway>();

  constructor(home: Home, checker: ProviderChecker, tour: Provider) {
    this.#home = home;
    this.checker = checker;
    this.#tour = tour;
  }

  /** The user's gateways. The Tour's is not among them. */
  list(): Gateway[] {
    return this.ids().flatMap((id) => this.find(id) ?? []);
  }

  ids(): string[] {
    return listFolder(this.#home.gateways)
      .filter((file) => file.endsWith('.json') && file !== `${TOUR}.json`)
      .map((file) => file.slice(0, -'.json'.length));
  }

  find(id: string): Gateway | undefined {
    if (id === TOUR) return undefined;
    const path = this.#home.gatewayFile(id);
    return this.#files.read(path, () => {
      const place = { section: 'gateways', id } as const;
      try {
        const document = parseDocument(path, readText(path) ?? '');
        if (document.credentials !== 'pi') return { id, path, ...this.checker.check(document, { path, place }) };
        return { id, path, signIn: validate(signInSchema, document, { path, place }), problems: [] };
      } catch (error) {
        return { id, path, problems: [{ ...problemOf(error), place }] };
      }
    });
  }

  /** For an id from outside, such as a provider that an extension names, which must not become a path. */
  findListed(id: string): Gateway | undefined {
    return this.ids().includes(id) ? this.find(id) : undefined;
  }

  /** The provider of a gateway that can be used, the Tour's included. */
  provider(id: string): Provider {
    if (id === TOUR) return this.#tour;
    const gateway = this.find(id);
    if (gateway?.provider) return gateway.provider;
    if (gateway?.signIn) {
      throw new PierError({
        code: 'conflict',
        message: `The gateway “${id}” uses pi’s own credentials, and has no URL or key.`,
        hint: 'Choose another name.',
        field: 'id',
      });
    }
    throw gateway?.problems[0] ? new PierError(gateway.problems[0]) : this.missing(id);
  }

  missing(id: string): PierError {
    const ids = this.ids();
    return new PierError({
      code: 'not_found',
      message: `There is no gateway “${id}”.`,
      hint: ids.length ? `The gateways are: ${ids.join(', ')}.` : 'Add it under Gateways, or with `pier gateway add`.',
      field: 'model',
      place: { section: 'gateways' },
    });
  }
}
