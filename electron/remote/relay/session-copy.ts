import { appendFileSync, closeSync, openSync, readSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from './store.ts';

const CHUNK_BYTES = 256 * 1024;

/** The session file that pi works on, for as long as it runs. All that pi adds goes to Pier. */
export class SessionCopy {
  readonly folder: string;
  readonly path: string;
  readonly #onGrowth: (bytes: Buffer) => void;
  #sent = 0;

  constructor(launchFolder: string, onGrowth: (bytes: Buffer) => void) {
    this.folder = makeFolder(join(launchFolder, 'sessions'));
    this.path = join(this.folder, 'session.jsonl');
    this.#onGrowth = onGrowth;
  }

  get isEmpty(): boolean {
    return this.#sent === 0;
  }

  restore(bytes: Buffer): void {
    appendFileSync(this.path, bytes, { mode: 0o600 });
    this.#sent += bytes.length;
  }

  follow(): void {
    try {
      watch(this.folder, () => this.flush()).on('error', () => {});
    } catch {
      // The host is out of watches. Each of pi's records and each keep-alive flushes too.
    }
  }

  flush(): void {
    if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) <= this.#sent) return;
    const file = openSync(this.path, 'r');
    for (let count = CHUNK_BYTES; count === CHUNK_BYTES; this.#sent += count) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      count = readSync(file, chunk, 0, CHUNK_BYTES, this.#sent);
      this.#onGrowth(chunk.subarray(0, count));
    }
    closeSync(file);
  }
}
