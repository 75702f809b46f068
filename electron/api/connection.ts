import { z } from 'zod';
import { contract, type MethodName, type ParsedInputOf, type ResultOf, type UpdateOf } from '../../shared/contract.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import type { ServerMessage } from '../../shared/wire.ts';
import { describeFailure } from '../diagnostics/faults.ts';
import type { Log } from '../home/log.ts';
import { validate } from '../platform/validate.ts';

export interface Caller {
  kind: 'window' | 'cli';
  isInView(): boolean;
}

export interface Call<Update> {
  caller: Caller;
  /** Aborted when the caller cancels or goes away. */
  cancelled: AbortSignal;
  update(value: Update): void;
}

export type Handlers = {
  [M in MethodName]: (input: ParsedInputOf<M>, call: Call<UpdateOf<M>>) => ResultOf<M> | Promise<ResultOf<M>>;
};

const messageSchema = z.union([
  z.object({ id: z.number(), cancel: z.literal(true) }),
  z.object({ id: z.number(), method: z.string(), input: z.unknown() }),
]);

/** Serves the contract to one window or one CLI process, checking every call against it. */
export class Connection {
  readonly #handlers: Handlers;
  readonly #log: Log;
  readonly #caller: Caller;
  readonly #send: (message: ServerMessage) => void;
  readonly #calls = new Map<number, AbortController>();
  #isClosed = false;

  constructor(handlers: Handlers, log: Log, caller: Caller, send: (message: ServerMessage) => void) {
    this.#handlers = handlers;
    this.#log = log;
    this.#caller = caller;
    this.#send = (message) => this.#isClosed || send(message);
  }

  receive(raw: unknown): void {
    const { data: message } = messageSchema.safeParse(raw);
    if (!message) return;
    if ('cancel' in message) this.#calls.get(message.id)?.abort();
    else if (!this.#calls.has(message.id)) void this.#answer(message.id, message.method, message.input);
  }

  close(): void {
    this.#isClosed = true;
    for (const call of this.#calls.values()) call.abort();
  }

  async #answer(id: number, method: string, input: unknown): Promise<void> {
    const canceller = new AbortController();
    this.#calls.set(id, canceller);
    try {
      const value = await this.#dispatch(method, input, {
        caller: this.#caller,
        cancelled: canceller.signal,
        update: (update) => this.#send({ id, kind: 'update', value: update }),
      });
      this.#send({ id, kind: 'result', value });
    } catch (error) {
      const problem = problemOf(error);
      const isSlip = problem.code === 'invalid' && problem.field !== undefined;
      if (!(error instanceof PierError)) this.#log(error);
      // A slip in a form is no fault, and neither is work that its caller gave up.
      else if (!isSlip && !canceller.signal.aborted) this.#log(describeFailure(method, problem));
      this.#send({ id, kind: 'problem', problem });
    } finally {
      this.#calls.delete(id);
    }
  }

  #dispatch(name: string, input: unknown, call: Call<unknown>): unknown {
    if (!Object.hasOwn(contract, name)) {
      throw new PierError({
        code: 'not_found',
        message: `The running Pier has no method “${name}”.`,
        hint: 'Quit it and start it again.',
      });
    }
    const method = name as MethodName;
    if (contract[method].access === 'windows' && this.#caller.kind !== 'window') {
      throw new PierError({
        code: 'forbidden',
        message: `“${name}” is not open to the command line.`,
        hint: 'Use Pier’s windows.',
      });
    }
    return this.#handlers[method](validate(contract[method].input, input) as never, call);
  }
}
