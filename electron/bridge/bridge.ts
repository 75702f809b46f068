import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import type { BridgeStatus } from '../../shared/bridge.ts';
import { MIN_KEY_LENGTH } from '../../shared/credentials.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { endsWithin } from '../platform/async.ts';
import { redact } from '../secrets/redact.ts';
import { type Catalogue, readCatalogue } from './catalogue.ts';
import { describeFault, ServerRefusal } from './faults.ts';
import type { Endpoint, LineParts } from './line.ts';
import { loadClient, Session } from './session.ts';

/** How long after an attempt began a prompt still waits for it. */
const PATIENCE_MS = 3000;
const REST_AFTER_MS = 30_000;
const MAX_DETAILS = 2000;

type Work<Result> = (client: Client, options: RequestOptions) => Promise<Result>;

/** Pier's standing with one server of one profile. All of that profile's pis share it. */
export class Bridge {
  readonly endpoint: Endpoint;
  /** The last that was read. It outlasts a failure, since each call tries to connect again. */
  catalogue: Catalogue | undefined;
  problem: Problem | undefined;

  readonly #parts: LineParts;
  readonly #onChange: () => void;
  readonly #closed = new AbortController();
  #session: Promise<Session> | undefined;
  readonly #lost: Promise<Session>[] = [];
  #reading: Promise<void> | undefined;
  /** Resolves when the reading ends, or has taken too long to wait for. */
  #worthWaiting: Promise<unknown> | undefined;
  #wasSlow = false;
  /** Whether the server's lists have changed since the last reading began. */
  #isStale = true;
  /** Whether they may have, while no notification could arrive. */
  #hasRested = false;
  #requests = 0;
  #restTimer: NodeJS.Timeout | undefined;

  constructor(parts: LineParts, endpoint: Endpoint, onChange: () => void) {
    this.#parts = parts;
    this.endpoint = endpoint;
    this.#onChange = onChange;
  }

  get state(): BridgeStatus['state'] {
    if (this.problem) return 'failed';
    return this.catalogue ? 'connected' : 'connecting';
  }

  /** Reads the catalogue, unless it is known to be current. */
  refresh(): Promise<void> {
    if (!this.#reading && (this.#isStale || this.#hasRested || this.problem)) {
      // No prompt waits for lists that are only being confirmed, or for a server that has kept one waiting in vain.
      const mayWait = !this.#wasSlow && (this.#isStale || this.problem);
      const reading = this.#read();
      this.#reading = reading;
      this.#worthWaiting = loadClient().then(async () => {
        if (mayWait) this.#wasSlow = !(await endsWithin(PATIENCE_MS, reading));
      });
    }
    return this.#reading ?? Promise.resolve();
  }

  /** Waits briefly for a reading that is under way. */
  async settle(): Promise<void> {
    await this.#worthWaiting;
  }

  /** What it throws is a `PierError`. */
  async request<Result>(work: Work<Result>, signal: AbortSignal): Promise<Result> {
    try {
      const result = await this.#inSession(work, signal);
      if (this.problem) void this.refresh();
      return result;
    } catch (error) {
      const problem = this.#describe(error);
      if (!signal.aborted && (problem.code === 'key' || problem.code === 'unreachable')) this.#report(problem);
      throw new PierError(problem);
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    clearTimeout(this.#restTimer);
    await this.#session?.then((session) => session.end()).catch(() => {});
  }

  async #read(): Promise<void> {
    this.#isStale = false;
    this.#hasRested = false;
    try {
      const catalogue = JSON.stringify(await this.#inSession(readCatalogue, this.#closed.signal));
      // Any part of it may echo the key, and it goes to pi and to windows.
      const keys = this.#parts.secrets.known.filter((secret) => secret.length >= MIN_KEY_LENGTH);
      this.catalogue = JSON.parse(redact(catalogue, keys));
      this.#wasSlow = false;
      this.#report(undefined);
    } catch (error) {
      this.#report(this.#describe(error));
    }
    this.#reading = undefined;
  }

  #report(problem: Problem | undefined): void {
    this.problem = problem;
    this.#onChange();
  }

  #describe(error: unknown): Problem {
    const { owner, seconds } = this.endpoint;
    const problem = describeFault(owner, error, seconds);
    // Cut last, since half a key is not recognised. The first cut only bounds the work.
    const searched = problem.details?.slice(0, 4 * MAX_DETAILS);
    const details = searched && redact(searched, this.#parts.secrets.known).slice(0, MAX_DETAILS);
    return { ...problem, details, field: 'mcp' };
  }

  async #inSession<Result>(work: Work<Result>, signal: AbortSignal, mayRenew = true): Promise<Result> {
    this.#requests++;
    clearTimeout(this.#restTimer);
    this.#session ??= this.#open();
    const opening = this.#session;
    try {
      const session = await opening;
      session.wake();
      return await work(session.client, { signal, timeout: this.endpoint.seconds * 1000 });
    } catch (error) {
      if (!(error instanceof ServerRefusal && error.isSessionLost && mayRenew)) throw error;
      this.#retire(opening);
      return await this.#inSession(work, signal, false);
    } finally {
      if (--this.#requests === 0) this.#afterLastRequest();
    }
  }

  #open(): Promise<Session> {
    const onListChanged = (): void => {
      this.#isStale = true;
      void this.refresh();
    };
    return Session.open(this.#parts, this.endpoint, onListChanged, this.#closed.signal).catch((error) => {
      this.#session = undefined;
      throw error;
    });
  }

  /** Other requests may be about to hear the same of it, and each must get its own second try. */
  #retire(lost: Promise<Session>): void {
    if (this.#session !== lost) return;
    this.#session = undefined;
    this.#isStale = true;
    this.#lost.push(lost);
  }

  #afterLastRequest(): void {
    for (const lost of this.#lost.splice(0)) void lost.then(({ client }) => client.close());
    const session = this.#session;
    if (!session || this.#closed.signal.aborted) return;
    this.#restTimer = setTimeout(() => {
      this.#hasRested = true;
      void session.then((resting) => resting.rest());
    }, REST_AFTER_MS);
  }
}
