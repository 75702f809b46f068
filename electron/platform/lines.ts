const LF = 0x0a;

/**
 * Cuts a byte stream into lines at LF alone. Node's readline also cuts at U+2028 and U+2029, which JSON may hold raw.
 * A line past the limit is dropped as it arrives, so it costs only itself and never more memory than the limit.
 */
export class LineSplitter {
  readonly #maxBytes: number;
  readonly #onOverflow: () => void;
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes: number, onOverflow: () => void) {
    this.#maxBytes = maxBytes;
    this.#onOverflow = onOverflow;
  }

  *split(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      this.#keep(chunk.subarray(start, end));
      start = end + 1;
      const line = this.takeRest();
      if (line) yield line;
    }
    this.#keep(chunk.subarray(start));
  }

  /** What has come since the last LF. */
  takeRest(): string {
    const line = Buffer.concat(this.#parts).toString();
    this.#parts = [];
    this.#bytes = 0;
    return line;
  }

  #keep(part: Buffer): void {
    if (this.#bytes > this.#maxBytes) return;
    this.#bytes += part.length;
    this.#parts.push(part);
    if (this.#bytes <= this.#maxBytes) return;
    this.#parts = [];
    this.#onOverflow();
  }
}
