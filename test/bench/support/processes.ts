// What a program costs, with every process that it started. Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const TICKS_A_SECOND = 100;
const PAGE_MB = 4096 / 2 ** 20;

function read(pid: number, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return ''; // It has just ended.
  }
}

/** The fields after the name, from the state on. */
const stat = (pid: number) => read(pid, 'stat').split(') ').at(-1).split(' ').map(Number);
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function family(roots: number[]) {
  const children = Map.groupBy(readdirSync('/proc').map(Number).filter(Boolean), (pid) => stat(pid)[1]);
  const descend = (pid: number) => [pid, ...(children.get(pid) ?? []).flatMap(descend)];
  return roots.flatMap(descend) as number[];
}

/** Children that have ended are counted in their parent. */
export function cpuSeconds(roots: number[]) {
  return sum(family(roots).flatMap((pid) => stat(pid).slice(11, 15))) / TICKS_A_SECOND;
}

/** The proportional set size, which counts a shared page once. */
export function megabytes(roots: number[]) {
  return sum(family(roots).map((pid) => Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0))) / 1024;
}

/** The unshared memory of every process that descends from this one. It is quick enough to sample during work. */
export function descendantsMb() {
  const pages = family([process.pid])
    .slice(1)
    .map((pid) => {
      const [, resident = 0, shared = 0] = read(pid, 'statm').split(' ').map(Number);
      return resident - shared;
    });
  return sum(pages) * PAGE_MB;
}

/** Waits until the program has stopped working. */
export async function quiet(roots: number[]) {
  for (let before = -1, now = cpuSeconds(roots); now - before > 0.025; before = now, now = cpuSeconds(roots))
    await setTimeout(500);
}
