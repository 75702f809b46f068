import type { Writable } from 'node:stream';

/** Half of the windows' own interval, so that their text flows as evenly as without it. */
const HOLD_MS = 30;
/** The first words, and a short answer, are never held. */
const FREE_CHUNKS = 20;
const SMALL_BYTES = 4096;

/**
 * For a pipeline into `to`: lets the many small chunks of a fast stream leave together. Each write wakes pi and then
 * Pier again, which costs more than the text in it. The end of the stream is not held, however it ends.
 */
export async function* paced(chunks: AsyncIterable<Buffer>, to: Writable): AsyncGenerator<Buffer> {
  let count = 0;
  let timer: NodeJS.Timeout | undefined;
  const release = (): void => {
    if (timer) to.uncork();
    clearTimeout(timer);
    timer = undefined;
  };
  try {
    for await (const chunk of chunks) {
      if (chunk.length > SMALL_BYTES) release();
      else if (++count > FREE_CHUNKS && !timer) {
        to.cork();
        timer = setTimeout(release, HOLD_MS);
      }
      yield chunk;
    }
  } finally {
    release();
  }
}
