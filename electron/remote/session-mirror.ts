import { appendFileSync, createReadStream, statSync } from 'node:fs';
import { PierError } from '../../shared/problem.ts';
import { describeFolder, splitRemoteFolder } from '../../shared/remote-folder.ts';
import { MAX_LINE_BYTES } from '../history/entries.ts';
import { tryParseObject } from '../platform/json.ts';
import { LineSplitter } from '../platform/lines.ts';

/**
 * A remote conversation's file on this machine, which is the one that counts. pi works on a copy, and a host can do
 * nothing to this one but add entries. Its header always names the remote folder, whatever the host says.
 */
export class SessionMirror {
  readonly #path: string;
  readonly #cwd: string;
  readonly #lines = new LineSplitter(MAX_LINE_BYTES, () => {});
  #hasHeader: boolean;

  constructor(path: string, cwd: string) {
    this.#path = path;
    this.#cwd = cwd;
    this.#hasHeader = Boolean(statSync(path, { throwIfNoEntry: false })?.size);
  }

  get isNew(): boolean {
    return !this.#hasHeader;
  }

  /** The file as pi needs it, with the folder's path on the host. Nothing of a conversation from elsewhere is given. */
  async *forHost(cwd: string): AsyncGenerator<Buffer> {
    if (this.isNew) return;
    let start: number | undefined;
    for await (const chunk of createReadStream(this.#path, { highWaterMark: 256 * 1024 })) {
      if (start === undefined) {
        start = Math.max(chunk.indexOf('\n'), 0);
        const header = this.#checked(tryParseObject(chunk.toString('utf8', 0, start).trimStart()));
        yield Buffer.from(JSON.stringify({ ...header, cwd }));
      }
      yield chunk.subarray(start);
      start = 0;
    }
  }

  /** At once, so that the file holds whatever pi's next record speaks of. Half a line is never written. */
  append(bytes: Buffer): void {
    const kept = [...this.#lines.split(bytes)].flatMap((line) => {
      const entry = tryParseObject(line);
      const isHeader = entry?.type === 'session';
      if (!entry || isHeader === this.#hasHeader) return [];
      this.#hasHeader = true;
      return `${isHeader ? JSON.stringify({ ...entry, cwd: this.#cwd }) : line}\n`;
    });
    if (kept.length > 0) appendFileSync(this.#path, kept.join(''), { mode: 0o600 });
  }

  #checked({ cwd, parentSession: _local, ...header }: { cwd?: unknown; parentSession?: unknown } = {}): object {
    if (cwd === this.#cwd) return header;
    const where = splitRemoteFolder(String(cwd)) ? describeFolder(String(cwd)) : 'a folder on this machine';
    throw new PierError({
      code: 'conflict',
      message: `That conversation ran in ${where}, and its profile now runs elsewhere.`,
      hint: 'Start a new conversation, or change the profile’s host back.',
    });
  }
}
