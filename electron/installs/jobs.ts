import type { InstallJob, InstallProgress } from '../../shared/install.ts';
import { problemOf } from '../../shared/problem.ts';
import { whenAborted } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { cancelled, type WorkOptions } from './npm/npm.ts';

interface Running {
  progress: InstallProgress;
  progressed: Signal<[InstallProgress]>;
  canceller: AbortController;
  /** Those who asked for it and have not left. */
  callers: number;
  done: Promise<void>;
}

/** The versions being installed. All who ask for one version share one job. */
export class Jobs {
  /** Apart from the installs' own signal, since progress is frequent and changes no launch. */
  readonly changed = new Signal();
  readonly #install: (version: string, options: Required<WorkOptions>) => Promise<void>;
  readonly #running = new Map<string, Running>();
  readonly #failed = new Map<string, InstallJob>();

  constructor(install: (version: string, options: Required<WorkOptions>) => Promise<void>) {
    this.#install = install;
  }

  list(): InstallJob[] {
    return [...[...this.#running].map(([version, { progress }]) => ({ version, progress })), ...this.#failed.values()];
  }

  /** The signal takes only this caller away. The job ends with the last, who waits until nothing of it is left. */
  async run(version: string, { signal, onProgress }: WorkOptions): Promise<void> {
    const ending = this.#running.get(version);
    if (ending?.canceller.signal.aborted) await ending.done.catch(() => {});
    if (signal?.aborted) throw cancelled();
    const job = this.#running.get(version) ?? this.#begin(version);
    job.callers++;
    onProgress?.(job.progress);
    const unsubscribe = job.progressed.subscribe((progress) => onProgress?.(progress));
    const left = async (signal: AbortSignal): Promise<void> => {
      await whenAborted(signal);
      if (--job.callers > 0) throw cancelled();
      job.canceller.abort();
      return job.done;
    };
    await Promise.race([job.done, ...(signal ? [left(signal)] : [])]).finally(unsubscribe);
  }

  /** With nobody waiting, so a failure stays in the list until it is dismissed. */
  start(version: string): void {
    const run = this.run(version, {});
    const job = this.#running.get(version);
    run.catch((error) => {
      if (!job || job.canceller.signal.aborted) return;
      this.#failed.set(version, { version, progress: job.progress, problem: problemOf(error) });
      this.changed.emit();
    });
  }

  async cancel(version: string): Promise<void> {
    const job = this.#running.get(version);
    job?.canceller.abort();
    await job?.done.catch(() => {});
    this.#failed.delete(version);
    this.changed.emit();
  }

  #begin(version: string): Running {
    const canceller = new AbortController();
    const progressed = new Signal<[InstallProgress]>();
    const done = this.#install(version, {
      signal: canceller.signal,
      onProgress: (progress) => progressed.emit(progress),
    }).finally(() => {
      this.#running.delete(version);
      this.changed.emit();
    });
    const job: Running = { progress: { step: 'resolving' }, progressed, canceller, callers: 0, done };
    progressed.subscribe((progress) => {
      job.progress = progress;
      this.changed.emit();
    });
    this.#failed.delete(version);
    this.#running.set(version, job);
    this.changed.emit();
    return job;
  }
}
