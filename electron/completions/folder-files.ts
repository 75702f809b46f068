import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { forEachInSlices } from '../platform/breathe.ts';
import type { Resources } from '../platform/resources.ts';
import { onlyStdio } from '../processes/stdio.ts';

const MAX_LISTING_BYTES = 4 * 1024 * 1024;
const PATIENCE_MS = 2000;
const FRESH_MS = 5000;
const MAX_MATCHES = 30;

/** How well a path matches: its name before its folders, and then the shorter. */
function rank(path: string, query: string): number {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (name.startsWith(query) ? 0 : name.includes(query) ? 1000 : 2000) + path.length;
}

/** The files that can follow an `@`: those that git would not ignore. */
export class FolderFiles {
  readonly #ripgrep: string;
  #last: { cwd: string; paths: Promise<string[]> } | undefined;

  constructor({ tools }: Resources) {
    this.#ripgrep = join(tools[0] ?? '', 'rg');
  }

  async find(cwd: string, typed: string): Promise<string[]> {
    const query = typed.toLowerCase();
    // The best so far, in order. Sorting all that match a single letter would take longer than a keystroke.
    const best: { path: string; rank: number }[] = [];
    await forEachInSlices(await this.#listing(cwd), (path) => {
      const folded = path.toLowerCase();
      if (!folded.includes(query)) return;
      const match = { path, rank: rank(folded, query) };
      best.splice(best.findLastIndex((other) => other.rank <= match.rank) + 1, 0, match);
      best.length = Math.min(best.length, MAX_MATCHES);
    });
    return best.map(({ path }) => path);
  }

  /** Kept while the user types. */
  #listing(cwd: string): Promise<string[]> {
    if (this.#last?.cwd === cwd) return this.#last.paths;
    const last = { cwd, paths: this.#list(cwd) };
    this.#last = last;
    setTimeout(() => {
      if (this.#last === last) this.#last = undefined;
    }, FRESH_MS);
    return last.paths;
  }

  /** A vast folder gives what was found within the limits. */
  async #list(cwd: string): Promise<string[]> {
    if (splitRemoteFolder(cwd) || !existsSync(cwd)) return [];
    const flags = ['--files', '--hidden', '--no-config', '--glob=!.git', '--path-separator=/', '--null'];
    const { stdout } = await execa(this.#ripgrep, flags, {
      cwd,
      stdio: onlyStdio('ignore', 'pipe', 'ignore'),
      extendEnv: false,
      env: { HOME: process.env.HOME },
      timeout: PATIENCE_MS,
      maxBuffer: MAX_LISTING_BYTES,
      reject: false,
    });
    return String(stdout ?? '')
      .split('\0')
      .slice(0, -1);
  }
}
