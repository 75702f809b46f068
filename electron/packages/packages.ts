import { hash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { describeProgress } from '../../shared/install.ts';
import { PierError } from '../../shared/problem.ts';
import { readText, writeText } from '../home/files.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import type { Installs } from '../installs/installs.ts';
import type { WorkOptions } from '../installs/npm/npm.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { tryParseObject } from '../platform/json.ts';
import { moveSync } from '../platform/move.ts';
import { Signal } from '../platform/signal.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';

/** Says where in a download the package itself is. It is written last, so it also says that the download is whole. */
const POINTER = 'package-path';
const FILES = 'files';

interface Job {
  signal: AbortSignal;
  onProgress(step: string): void;
}

const UNWATCHED: Job = { signal: new AbortController().signal, onProgress: () => {} };

interface Parts {
  home: Home;
  installs: Installs;
  environment: UserEnvironment;
  mark: string;
}

function repositoryOf(source: string): { url: string; ref?: string } {
  const [, address = '', ref] = /^(?:git:(?!\/\/))?(.+?\/[^@]+)(?:@(.+))?$/.exec(source) ?? [];
  return { url: /^(\w+:\/\/|[\w.-]+@)/.test(address) ? address : `https://${address}`, ref };
}

/** pi packages from npm and git, downloaded with none of their code run. Profiles that name one source share it. */
export class Packages {
  readonly changed = new Signal();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Its own folder, and that of its dependencies. */
  find(source: string): { path: string; dependencies: string } | undefined {
    const download = this.#folderOf(source);
    const inner = readText(join(download, POINTER));
    return inner === undefined
      ? undefined
      : { path: join(download, inner), dependencies: join(download, FILES, 'node_modules') };
  }

  /** A copy that is already there stays until the new one is whole. */
  async fetch(source: string, job: Job = UNWATCHED): Promise<void> {
    const staging = join(this.#parts.home.errands, randomUUID());
    makePrivateFolder(staging);
    try {
      const path = source.startsWith('npm:')
        ? await this.#install([source.slice('npm:'.length)], join(staging, FILES), job)
        : await this.#clone(source, staging, job);
      await writeText(join(staging, POINTER), relative(staging, path));
      makePrivateFolder(this.#parts.home.packages);
      rmSync(this.#folderOf(source), { recursive: true, force: true });
      moveSync(staging, this.#folderOf(source));
      this.changed.emit();
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }

  #folderOf(source: string): string {
    const name = source
      .split(/[:/]/)
      .at(-1)
      ?.replace(/[^\w.@-]/g, '');
    return join(this.#parts.home.packages, `${name?.slice(0, 40)}-${hash('sha256', source).slice(0, 8)}`);
  }

  #install(specs: string[], folder: string, { signal, onProgress }: Job): Promise<string> {
    const options: WorkOptions = { signal, onProgress: (progress) => onProgress(describeProgress(progress)) };
    return this.#parts.installs.installPackage(specs.join('\n'), folder, options);
  }

  async #clone(source: string, staging: string, job: Job): Promise<string> {
    const { url, ref } = repositoryOf(source);
    const clone = join(staging, 'clone');
    job.onProgress('Cloning it');
    await this.#git(staging, job, 'init', '--quiet', clone);
    await this.#git(clone, job, 'fetch', '--quiet', '--depth=1', '--', url, ref ?? 'HEAD');
    await this.#git(clone, job, 'checkout', '--quiet', 'FETCH_HEAD');

    // Beside the package, where Node finds them and where no .npmrc of the repository's applies.
    const files = join(staging, FILES);
    const manifest: { dependencies?: object } = tryParseObject(readText(join(clone, 'package.json')) ?? '') ?? {};
    const specs = Object.entries(manifest.dependencies ?? {}).map(([name, range]) => `${name}@${range}`);
    if (specs.length > 0) await this.#install(specs, files, job);
    makePrivateFolder(files);
    moveSync(clone, join(files, 'package'));
    return join(files, 'package');
  }

  async #git(cwd: string, { signal }: Job, ...args: string[]): Promise<void> {
    const { environment, mark } = this.#parts;
    const { failed, stderr } = await execa('git', args, {
      cwd,
      env: { ...(await environment.read()), GIT_TERMINAL_PROMPT: '0', [MARK_VARIABLE]: mark },
      extendEnv: false,
      stdio: onlyStdio('ignore', 'ignore', 'pipe'),
      cancelSignal: signal,
      reject: false,
    });
    if (!failed) return;
    throw new PierError({
      code: 'unreachable',
      message: signal.aborted ? 'The download was cancelled.' : 'The package could not be cloned.',
      hint: 'Check its address, and that git is installed and can reach it without a password.',
      details: stderr.slice(-1000).trim() || undefined,
    });
  }
}
