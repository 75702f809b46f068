import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { BACKGROUND_FLAG } from '../../electron/platform/electron-flags.ts';
import { MARK_VARIABLE } from '../../electron/processes/marks.ts';
import { isRunning, readIfThere } from './files.ts';
import type { Machine } from './machine.ts';

// Linux only.

const about = (pid: number, part: string) => String(readIfThere(`/proc/${pid}/${part}`));
const allProcesses = () => readdirSync('/proc').map(Number).filter(Boolean);

export const commandOf = (pid: number) => about(pid, 'cmdline').replaceAll('\0', ' ').trim();

/** Throws if one is closed meanwhile. */
export const filesOpenIn = (pid: number) =>
  readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));

function variableOf(pid: number, name: string) {
  try {
    return new RegExp(`(?:^|\0)${name}=([^\0]*)`).exec(about(pid, 'environ'))?.[1];
  } catch {
    return undefined; // Another user's.
  }
}

export const markOf = (pid: number) => variableOf(pid, MARK_VARIABLE);

/** Children, or with `deep` all descendants. */
export function childrenOf(pid: number, deep = false): number[] {
  const parents = allProcesses().map((one) => [one, Number(/.*\) \S (\d+)/s.exec(about(one, 'stat'))?.[1])]);
  const below = (above: number) =>
    parents.filter(([, parent]) => parent === above).flatMap(([child]) => [child, ...(deep ? below(child) : [])]);
  return below(pid).filter(isRunning);
}

/** What this machine's Pier has started, wherever in the tree of processes it has ended up. */
export function markedOn(machine: Machine) {
  return allProcesses().filter((pid) => markOf(pid) && variableOf(pid, 'HOME')?.startsWith(machine.root));
}

/** Returns those that were still there. */
export function signalAll(pids: number[], signal: NodeJS.Signals) {
  return pids.filter((pid) => {
    try {
      return process.kill(pid, signal);
    } catch {
      return false;
    }
  });
}

/** The main process of each Pier that was started in the background on this machine. */
export function appsOn(machine: Machine) {
  // By its folder, since Chromium writes over the environment that /proc shows.
  const isHere = (pid: number) => {
    try {
      return realpathSync.native(`/proc/${pid}/cwd`).startsWith(machine.root);
    } catch {
      return false;
    }
  };
  return allProcesses().filter((pid) => isHere(pid) && commandOf(pid).includes(BACKGROUND_FLAG));
}
