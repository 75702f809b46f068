import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import lt from 'semver/functions/lt.js';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import type { InstallsFile } from '../home/preferences.ts';
import type { Environment } from '../launch/login-environment.ts';
import { endsWithin, whenAborted } from '../platform/async.ts';
import { revisionOf } from '../platform/paths.ts';
import { PiProcess } from '../rpc/pi-process.ts';
import { commandOf } from './command.ts';
import { OLDEST_PI } from './features.ts';
import type { Located } from './locate.ts';
import type { Workshop } from './workshop.ts';

const HANDSHAKE_SECONDS = 30;

export function tooOld(version: string): Problem | undefined {
  if (!lt(version, OLDEST_PI)) return undefined;
  return {
    code: 'invalid',
    message: `pi ${version} is too old: Pier needs ${OLDEST_PI} or later.`,
    hint: 'Choose a later version.',
    place: { section: 'installs' },
  };
}

function revisionOfPi({ version, path }: Located): string {
  return `${version} ${revisionOf(path)}`;
}

/** Finds out whether a pi really runs, by starting it, once for each revision of its script. */
export class Verifier {
  readonly #workshop: Workshop;
  readonly #file: InstallsFile;
  /** By revision. A pass is also kept on disk, but a failure may have been the machine's. */
  readonly #verdicts = new Map<string, Problem | 'passed'>();
  readonly #running = new Map<string, Promise<Problem | undefined>>();

  constructor(workshop: Workshop, file: InstallsFile) {
    this.#workshop = workshop;
    this.#file = file;
  }

  /** Nothing while it is not known. */
  verdict(pi: Located): Problem | 'passed' | undefined {
    const revision = revisionOfPi(pi);
    const stored = this.#file.read().value.verified[pi.path] === revision ? 'passed' : undefined;
    return tooOld(pi.version) ?? stored ?? this.#verdicts.get(revision);
  }

  /** What is wrong with it, if anything. One that failed before is tried again. */
  async check(pi: Located): Promise<Problem | undefined> {
    if (this.verdict(pi) === 'passed') return undefined;
    const revision = revisionOfPi(pi);
    const running = this.#running.getOrInsertComputed(revision, () => this.#judge(pi, revision));
    return running.finally(() => this.#running.delete(revision));
  }

  async recordPass(pi: Located, revision: string = revisionOfPi(pi)): Promise<void> {
    this.#verdicts.set(revision, 'passed');
    const saved = this.#file.update(({ verified }) => {
      const stillThere = Object.entries(verified).filter(([path]) => revisionOf(path));
      return { verified: { ...Object.fromEntries(stillThere), [pi.path]: revision } };
    });
    await saved.catch(() => {}); // Unsaved, it only costs another handshake after a restart.
  }

  /** Throws unless it answers in RPC mode. It runs offline, and sees nothing of the user's own set-up. */
  async shakeHands(pi: Located, scratch: string, signal?: AbortSignal): Promise<void> {
    const refusal = tooOld(pi.version);
    if (refusal) throw new PierError(refusal);
    const cwd = mkdtempSync(join(scratch, 'handshake-'));
    const [file, ...args] = [...commandOf(pi), '--mode', 'rpc', '--no-session', '--no-extensions'];
    const isolation = { HOME: cwd, USERPROFILE: cwd, PI_CODING_AGENT_DIR: cwd, PI_OFFLINE: '1' };
    const env = { ...this.#workshop.environment(process.env as Environment), ...isolation };
    const child = new PiProcess({ file, args, cwd, env }, () => {});
    const answered = child.call({ type: 'get_state' });
    const ending = signal ? Promise.race([answered, whenAborted(signal)]) : answered;
    const isInTime = await endsWithin(HANDSHAKE_SECONDS * 1000, ending);
    child.kill();
    await child.ended;
    await answered.catch((error) => {
      const { message, details } = problemOf(error);
      throw new PierError({
        code: 'crashed',
        message: `pi ${pi.version} did not answer when Pier started it.`,
        hint: 'Install it again, or choose another.',
        details: [isInTime ? message : `It was silent for ${HANDSHAKE_SECONDS} seconds.`, details].join('\n').trim(),
        place: { section: 'installs' },
      });
    });
  }

  async #judge(pi: Located, revision: string): Promise<Problem | undefined> {
    const problem = await this.#workshop
      .inScratch((scratch) => this.shakeHands(pi, scratch))
      .then(() => undefined, problemOf);
    if (problem) this.#verdicts.set(revision, problem);
    else await this.recordPass(pi, revision);
    return problem;
  }
}
