const SLICE_MS = 10;

let slice: { end: number; over: Promise<void> } | undefined;

/** One immediate may come before any timer or input has been served. Between two, all of them have been. */
export async function loopTurn(): Promise<void> {
  await new Promise(setImmediate);
  await new Promise(setImmediate);
}

function startSlice(): NonNullable<typeof slice> {
  const over = loopTurn().then(() => {
    slice = undefined;
  });
  return { end: performance.now() + SLICE_MS, over };
}

const hasTimeLeft = (): boolean => slice !== undefined && performance.now() < slice.end;

/**
 * Awaited between the steps of long work, it lets the hotkey and the broker in every few milliseconds. All callers
 * share one clock, so several jobs at once hold the thread no longer than one.
 */
export async function breathe(): Promise<void> {
  while (slice && !hasTimeLeft()) await slice.over;
  slice ??= startSlice();
}

export async function forEachInSlices<T>(items: Iterable<T>, work: (item: T) => unknown): Promise<void> {
  for (const item of items) {
    while (!hasTimeLeft()) await breathe();
    work(item);
  }
}

export async function flatMapInSlices<T, U>(items: Iterable<T>, change: (item: T) => U[]): Promise<U[]> {
  const changed: U[] = [];
  await forEachInSlices(items, (item) => changed.push(...change(item)));
  return changed;
}
