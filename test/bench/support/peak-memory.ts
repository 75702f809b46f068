import { readdirSync, readFileSync } from 'node:fs';

const PAGE_MB = 4096 / 2 ** 20;
const INTERVAL_MS = 50;

function read(path: string) {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return ''; // The process has ended.
  }
}

/** The unshared memory of every process that descends from this one. */
function descendantsMb() {
  const children = Map.groupBy(
    readdirSync('/proc').filter(Number),
    (pid) => /\) \S (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1],
  );
  const below = (pid: string): string[] => (children.get(pid) ?? []).flatMap((child) => [child, ...below(child)]);
  return below(String(process.pid)).reduce((sum, pid) => {
    const [, resident = 0, shared = 0] = read(`/proc/${pid}/statm`).split(' ').map(Number);
    return sum + (resident - shared) * PAGE_MB;
  }, 0);
}

/** Linux only. The function that it returns stops, and gives the peak above the start, in MB. */
export function meterMemory() {
  const start = descendantsMb();
  let peak = start;
  const sample = () => {
    peak = Math.max(peak, descendantsMb());
  };
  const timer = setInterval(sample, INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    sample();
    return peak - start;
  };
}
