import { accessSync, constants, openSync, readdirSync } from 'node:fs';

type Stream = 'pipe' | 'ignore';

/** For descriptors that Chromium's threads open between the listing and the fork. */
const MARGIN = 16;
const NOT_STARTED = 127;

let nothing: number | undefined;

/**
 * A child's `stdio`: these three streams and nothing else of Pier's. On Linux, Chromium leaves its own sockets and
 * shared memory open to children, and Node cannot close a descriptor in a child, so each is covered with /dev/null.
 */
export function onlyStdio<const Streams extends [Stream, Stream, Stream]>(...streams: Streams): Streams {
  if (process.platform !== 'linux') return streams;
  nothing ??= openSync('/dev/null', 'r');
  const highest = Math.max(...readdirSync('/proc/self/fd').map(Number));
  return [...streams, ...new Array<number>(highest + MARGIN).fill(nothing)] as unknown as Streams;
}

/**
 * The cover also hides the pipe on which Node learns why a child did not start, which leaves only an exit code.
 * This finds the cause again, among the child's folder and program.
 */
export function whyNotStarted(exitCode: number | null, paths: string[]): string | undefined {
  if (exitCode !== NOT_STARTED) return undefined;
  try {
    for (const path of paths) accessSync(path, constants.X_OK);
    return undefined;
  } catch (error) {
    return `${(error as NodeJS.ErrnoException).code}: ${(error as NodeJS.ErrnoException).path}`;
  }
}
