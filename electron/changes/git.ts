import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { messageOf, PierError } from '../../shared/problem.ts';
import { agentEnvironment } from '../launch/environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { breathe } from '../platform/breathe.ts';
import { readUpTo } from '../platform/read-whole.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { findProgram } from './programs.ts';

/** Enough to check out a very large repository. */
const PATIENCE_MS = 300_000;
const MAX_OUTPUT = 1024 ** 3;

/** Such as GIT_DIR and GIT_INDEX_FILE, which would aim a command at something else. */
const REDIRECTING = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|EXEC_PATH$)/;
const RUN_NOTHING = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'submodule.recurse=false'];
const QUIET_AND_OFFLINE = { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** A file's name need not be UTF-8, so names are carried with one character for each byte. */
export type RawPath = string;

export function shownPath(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

function rawPath(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function onDisk(root: string, path: RawPath): Buffer {
  return Buffer.from(`${rawPath(root)}/${path}`, 'latin1');
}

/** The folders that lead to a path, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\/(?=.)/gs)].map(({ index }) => path.slice(0, index));
}

export interface GitOptions {
  input?: string;
  /** Output past this many bytes is cut off, and is no failure. */
  cutAt?: number;
}

interface Site {
  cwd: string;
  variables?: Environment;
  flags?: string[];
}

/** Runs the user's git in one place, with no hooks, no file monitor and no network. */
export class Git {
  readonly #environment: Pick<UserEnvironment, 'read'>;
  readonly #mark: string;
  readonly #site: Site;

  constructor(environment: Pick<UserEnvironment, 'read'>, mark: string, site: Site) {
    this.#environment = environment;
    this.#mark = mark;
    this.#site = site;
  }

  at(site: Site): Git {
    return new Git(this.#environment, this.#mark, site);
  }

  /** For commands that read or write a repository's working files, which would pass through its filters. */
  async withoutFilters(): Promise<Git> {
    const names = (await this.fields(['config', '--list', '--name-only', '-z'])).map(shownPath);
    // Unlike `-c`, this takes a name with an equals sign, and a git too old to know it fails.
    const flags = names.flatMap((name) => {
      if (name.includes('\uFFFD')) throw failure('config', 'A setting’s name is not valid UTF-8.');
      if (/^filter\..*\.(clean|smudge|process|required)$/s.test(name)) return `--config-env=${name}=PIER_NOTHING`;
      return /^hook\..*\.command$/s.test(name)
        ? `--config-env=${name.replace(/command$/, 'enabled')}=PIER_NOTHING`
        : [];
    });
    return this.at({ ...this.#site, flags, variables: { ...this.#site.variables, PIER_NOTHING: '' } });
  }

  async bytes(args: string[], { input, cutAt }: GitOptions = {}): Promise<Buffer> {
    const { cwd, variables, flags = [] } = this.#site;
    const login = agentEnvironment(await this.#environment.read());
    const program = findProgram('git', login);
    if (!program) {
      const hint = 'Install git, and restart Pier.';
      throw new PierError({ code: 'not_found', message: 'There is no git on your PATH.', hint });
    }
    const inherited = Object.fromEntries(Object.entries(login).filter(([name]) => !REDIRECTING.test(name)));
    await breathe();
    // Not execa, which spends 10 ms on the descriptors that `onlyStdio` covers. A turn runs git a dozen times.
    const git = spawn(program, [...RUN_NOTHING.flatMap((setting) => ['-c', setting]), ...flags, ...args], {
      cwd,
      env: { ...inherited, ...QUIET_AND_OFFLINE, ...variables, [MARK_VARIABLE]: this.#mark },
      stdio: onlyStdio('pipe', 'pipe', 'pipe'),
      signal: AbortSignal.timeout(PATIENCE_MS),
      windowsHide: true,
    });
    git.stdin.on('error', () => {}).end(input, 'latin1'); // If it stops reading, its exit says why.
    const [[code, signal], { bytes, isCut }, words] = await Promise.all([
      once(git, 'close'),
      readUpTo(git.stdout, cutAt ?? MAX_OUTPUT),
      text(git.stderr),
    ]).catch((error) => Promise.reject(failure(args[0], messageOf(error))));
    if (isCut ? cutAt : code === 0) return bytes;
    throw failure(args[0], words || `It ended with ${signal ?? `exit code ${code}`}.`);
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** The output of a command that was given `-z`. */
  async fields(args: string[]): Promise<RawPath[]> {
    return (await this.bytes(args)).toString('latin1').split('\0').slice(0, -1);
  }
}

function failure(command: string | undefined, words = ''): PierError {
  return new PierError({
    code: 'conflict',
    message: `git ${command} failed.`,
    hint: 'See to what it says, and try again.',
    details: words.trim().slice(-2000),
  });
}
