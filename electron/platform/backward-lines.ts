import { open } from 'node:fs/promises';

const LF = 0x0a;
const CHUNK_BYTES = 256 * 1024;

/** A file's lines that end by `before`, last first, each with the offset of its start. An overlong one comes empty. */
export async function* linesBackward(
  path: string,
  maxBytes: number,
  before?: number,
): AsyncGenerator<{ line: string; offset: number }> {
  const file = await open(path);
  let later: Buffer[] = [];
  let bytes = 0;
  const keep = (part: Buffer): void => {
    bytes += part.length;
    later = bytes > maxBytes ? [] : [part, ...later];
  };
  const take = (): string => {
    bytes = 0;
    return Buffer.concat(later.splice(0)).toString();
  };

  try {
    for (let end = Math.min(before ?? Number.POSITIVE_INFINITY, (await file.stat()).size); end > 0;) {
      const start = Math.max(end - CHUNK_BYTES, 0);
      let chunk = (await file.read(Buffer.alloc(end - start), { position: start })).buffer;
      for (let cut = chunk.lastIndexOf(LF); cut !== -1; cut = chunk.lastIndexOf(LF)) {
        keep(chunk.subarray(cut + 1));
        yield { line: take(), offset: start + cut + 1 };
        chunk = chunk.subarray(0, cut);
      }
      keep(chunk);
      end = start;
    }
    yield { line: take(), offset: 0 };
  } finally {
    await file.close();
  }
}
