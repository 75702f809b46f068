import type { InputOf, MethodName, ResultOf, UpdateOf } from './contract.ts';
import { PierError, type Problem } from './problem.ts';
import type { Topic, Topics } from './topics.ts';
import type { ServerMessage, Transport } from './wire.ts';

interface CallOptions<M extends MethodName> {
  onUpdate?: (update: UpdateOf<M>) => void;
  /** Asks the method to finish early. The call still ends with whatever the method returns. */
  signal?: AbortSignal;
}

/** The typed side of the contract that windows and the CLI hold. */
export class Client {
  readonly #transport: Transport;
  readonly #calls = new Map<number, (message: ServerMessage) => void>();
  #lastId = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
    transport.listen((message) => this.#calls.get(message.id)?.(message));
  }

  call<M extends MethodName>(method: M, input: InputOf<M>, options: CallOptions<M> = {}): Promise<ResultOf<M>> {
    const id = ++this.#lastId;
    const cancel = (): void => this.#transport.send({ id, cancel: true });
    return new Promise((resolve, reject) => {
      this.#calls.set(id, (message) => {
        if (message.kind === 'update') return options.onUpdate?.(message.value as UpdateOf<M>);
        this.#calls.delete(id);
        options.signal?.removeEventListener('abort', cancel);
        if (message.kind === 'result') resolve(message.value as ResultOf<M>);
        else reject(new PierError(message.problem));
      });
      this.#transport.send({ id, method, input });
      options.signal?.addEventListener('abort', cancel);
    });
  }

  read<T extends Topic>(topic: T): Promise<Topics[T]> {
    return this.call('topics.read', { topic }) as Promise<Topics[T]>;
  }

  watch<T extends Topic>(topic: T, onValue: (value: Topics[T]) => void, signal?: AbortSignal): Promise<void> {
    return this.call('topics.watch', { topic }, { onUpdate: (value) => onValue(value as Topics[T]), signal });
  }

  /** Ends every open call, for when the transport is gone. */
  failAll(problem: Problem): void {
    for (const [id, receive] of this.#calls) receive({ id, kind: 'problem', problem });
  }
}
