import type { App } from '../../support/app.ts';

export interface Stall {
  ms: number;
  /** The most CPU time between two ticks. A busy machine does not stretch it, but it misses a wait for the disk. */
  cpuMs: number;
}

/** Starts to watch the main process's event loop. The function that it returns stops, and gives the longest stall. */
export async function meterStalls(app: App): Promise<() => Promise<Stall>> {
  await app.inMain(() => {
    const read = () => {
      const { user, system } = process.threadCpuUsage();
      return { ms: performance.now(), cpuMs: (user + system) / 1000 };
    };
    const longest = { ms: 0, cpuMs: 0 };
    let last = read();
    const tick = () => {
      const now = read();
      for (const kind in longest) longest[kind] = Math.max(longest[kind], now[kind] - last[kind]);
      last = now;
    };
    const timer = setInterval(tick, 4);
    globalThis.endStalls = () => {
      clearInterval(timer);
      tick();
      return JSON.stringify(longest);
    };
  });
  return async () => JSON.parse(await app.inMain(() => globalThis.endStalls()));
}
