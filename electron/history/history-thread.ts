import { Worker } from 'node:worker_threads';
import { PierError } from '../../shared/problem.ts';
import type { Log } from '../home/log.ts';
import { Signal } from '../platform/signal.ts';
import type { ListChange } from './search/indexer.ts';
import type { Jobs, Order, Report } from './worker.ts';

const STOPPED = { code: 'crashed', message: 'Reading the history stopped short.', hint: 'Try again.' } as const;

/** The main process's end of the worker. The first job starts it, and so does the first after a crash. */
export class HistoryThread {
  readonly listChanged = new Signal<[ListChange]>();
  readonly stopped = new Signal();
  readonly #script: string;
  readonly #indexFolder: string;
  readonly #log: Log;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #worker: Worker | undefined;
  #lastId = 0;
  #isClosed = false;

  constructor(script: string, indexFolder: string, log: Log) {
    this.#script = script;
    this.#indexFolder = indexFolder;
    this.#log = log;
  }

  async run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    if (this.#isClosed) throw new PierError(STOPPED);
    const order: Order = { id: ++this.#lastId, job, args };
    const answer = Promise.withResolvers<unknown>();
    this.#waiting.set(order.id, answer);
    this.#worker ??= this.#start();
    this.#worker.postMessage(order);
    return (await answer.promise) as Awaited<ReturnType<Jobs[Job]>>;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker?.terminate();
  }

  #start(): Worker {
    return new Worker(this.#script, { workerData: this.#indexFolder })
      .on('message', (report: Report) => {
        if ('listings' in report) return this.listChanged.emit(report);
        const answer = this.#waiting.get(report.id);
        this.#waiting.delete(report.id);
        if (report.problem) answer?.reject(new PierError(report.problem));
        else answer?.resolve(report.result);
      })
      .on('error', this.#log)
      .on('exit', () => {
        this.#worker = undefined;
        for (const { reject } of this.#waiting.values()) reject(new PierError(STOPPED));
        this.#waiting.clear();
        this.stopped.emit();
      });
  }
}
