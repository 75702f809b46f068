import type { Problem } from '../../shared/problem.ts';
import { coalesced } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { diskTrouble } from './disk.ts';

const LOOK_AGAIN_MS = 2000;

/** Whether Pier's data can be saved. It looks when it is asked, and by itself only while the answer is no. */
export class DiskWatch {
  readonly changed = new Signal();
  readonly #folder: string;
  readonly #lookSoon = coalesced(() => this.look(), LOOK_AGAIN_MS);
  readonly #waiting = new Set<() => void>();
  #problem: Problem | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  look(): Problem | undefined {
    const before = this.#problem;
    this.#problem = diskTrouble(this.#folder);
    if (this.#problem?.message !== before?.message) this.changed.emit();
    if (this.#problem) this.#lookSoon();
    else if (before) for (const save of this.#waiting) if (this.#waiting.delete(save)) save();
    return this.#problem;
  }

  /** For a save that has failed. If the disk is why, it is run again once the disk is mended. */
  retryLater(save: () => void): void {
    if (this.look()) this.#waiting.add(save);
  }
}
