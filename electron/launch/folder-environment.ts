import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { headline } from '../../shared/text.ts';
import { tryParseObject } from '../platform/json.ts';
import { revisionOf, withAncestors } from '../platform/paths.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import type { Environment } from './login-environment.ts';

/** A Nix shell that is not yet built takes longer, and is better built in a terminal. */
const PATIENCE_MS = 30_000;
/** Long enough for what was read while the user typed to serve their prompt. */
const FRESH_MS = 3000;

const TOOLS = [
  { name: 'mise', args: ['env', '--json'], files: ['mise.toml', '.mise.toml', 'mise.local.toml', '.tool-versions'] },
  { name: 'direnv', args: ['export', 'json'], files: ['.envrc'] },
];

export interface EnvironmentTool {
  name: string;
  program: string;
  args: string[];
  /** What it would read for this folder. */
  files: string[];
}

/** The installed tools that have something to say about this folder. */
export function environmentToolsFor(cwd: string, environment: Environment): EnvironmentTool[] {
  const folders = withAncestors(cwd).filter((folder) => folder !== homedir());
  return TOOLS.flatMap(({ name, args, files: names }) => {
    const files = folders.flatMap((folder) => names.map((file) => join(folder, file))).filter(existsSync);
    const path = files.length > 0 ? (environment.PATH ?? '').split(delimiter) : [];
    const program = path
      .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
      .find(existsSync);
    return program ? [{ name, program, args, files }] : [];
  });
}

export interface FolderEnvironment {
  environment: Environment;
  notices: string[];
}

/** Asks direnv and mise what a trusted folder's variables are. Each still applies its own rules of trust. */
export class FolderEnvironments {
  readonly #mark: string;
  #last: { key: string; until: number; result: Promise<FolderEnvironment> } | undefined;

  constructor(mark: string) {
    this.#mark = mark;
  }

  async read(cwd: string, tools: EnvironmentTool[], base: Environment): Promise<FolderEnvironment> {
    if (tools.length === 0) return { environment: base, notices: [] };
    const key = JSON.stringify([cwd, tools.flatMap(({ files }) => files.map(revisionOf)), base]);
    if (this.#last?.key === key && Date.now() < this.#last.until) return this.#last.result;
    const reading = { key, until: Number.POSITIVE_INFINITY, result: this.#run(cwd, tools, base) };
    this.#last = reading;
    return reading.result.then((result) => {
      reading.until = result.notices.length > 0 ? 0 : Date.now() + FRESH_MS;
      return result;
    });
  }

  async #run(cwd: string, tools: EnvironmentTool[], base: Environment): Promise<FolderEnvironment> {
    let environment = base;
    const notices: string[] = [];
    for (const { name, program, args } of tools) {
      const { stdout, stderr, failed, timedOut } = await execa(program, args, {
        cwd,
        env: { ...environment, PWD: cwd, [MARK_VARIABLE]: this.#mark },
        extendEnv: false,
        stdio: onlyStdio('ignore', 'pipe', 'pipe'),
        timeout: PATIENCE_MS,
        reject: false,
      });
      const words = stripVTControlCharacters(stderr).split('\n');
      // Some versions of direnv report a blocked file and still succeed.
      const fault = timedOut ? 'It took over 30 s.' : words.find((line) => /^(direnv: error|mise ERROR)/.test(line));
      if (failed || fault) {
        notices.push(`This folder’s ${name} environment does not apply. ${headline(fault ?? stderr, 300)}`);
        continue;
      }
      // direnv gives `null` for a variable to unset.
      const merged = Object.entries({ ...environment, ...tryParseObject(stdout) });
      environment = Object.fromEntries(
        merged.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
      );
    }
    return { environment, notices };
  }
}
