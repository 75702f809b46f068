import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import { listFolder, ParsedFiles, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { parseDocument } from '../home/jsonc.ts';
import { Signal } from '../platform/signal.ts';
import type { Provider } from './provider.ts';
import type { ProviderChecker } from './provider-checker.ts';

export interface Gateway {
  id: string;
  path: string;
  /** Missing when the file cannot be used at all; the first problem says why. */
  provider?: Provider;
  problems: Problem[];
}

/** Reads the gateways' files. */
export class GatewayStore {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #checker: ProviderChecker;
  readonly #tour: Provider;
  readonly #files = new ParsedFiles<Gateway>();

  constructor(home: Home, checker: ProviderChecker, tour: Provider) {
    this.#home = home;
    this.#checker = checker;
    this.#tour = tour;
  }

  /** The user's gateways. The Tour's is not among them. */
  list(): Gateway[] {
    return listFolder(this.#home.gateways)
      .filter((file) => file.endsWith('.json'))
      .flatMap((file) => this.find(file.slice(0, -'.json'.length)) ?? []);
  }

  find(id: string): Gateway | undefined {
    if (id === TOUR) return undefined;
    const path = this.#home.gatewayFile(id);
    return this.#files.read(path, () => {
      const place = { section: 'gateways', id } as const;
      try {
        return { id, path, ...this.#checker.check(parseDocument(path, readText(path) ?? ''), { path, place }) };
      } catch (error) {
        return { id, path, problems: [{ ...problemOf(error), place }] };
      }
    });
  }

  /** The provider of a gateway that can be used, the Tour's included. */
  provider(id: string): Provider {
    if (id === TOUR) return this.#tour;
    const gateway = this.find(id);
    if (gateway?.provider) return gateway.provider;
    const ids = this.list().map((other) => other.id);
    throw new PierError(
      gateway?.problems[0] ?? {
        code: 'not_found',
        message: `There is no gateway “${id}”.`,
        hint: ids.length
          ? `The gateways are: ${ids.join(', ')}.`
          : 'Add it under Gateways, or with `pier gateway add`.',
        field: 'model',
        place: { section: 'gateways' },
      },
    );
  }
}
