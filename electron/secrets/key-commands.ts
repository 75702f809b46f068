import { homedir } from 'node:os';
import { execa } from 'execa';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';

/** Long enough to unlock a password manager. */
const PATIENCE_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024;

/** A command's stdout is the secret, so a fault quotes only its stderr. */
export type Outcome = { secret: string } | { fault: string; details?: string };

/** Runs the commands that print secrets. Each runs once, since it may ask for a fingerprint every time. */
export class KeyCommands {
  readonly #environment: UserEnvironment;
  readonly #mark: string;
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  readonly #settled = new Map<string, Outcome>();

  constructor(environment: UserEnvironment, mark: string) {
    this.#environment = environment;
    this.#mark = mark;
  }

  get known(): string[] {
    return [...this.#settled.keys()].flatMap((command) => this.secretOf(command) ?? []);
  }

  /** A command that failed runs again only with `retry`, so a refused prompt does not loop. */
  run(command: string, retry: boolean): Promise<Outcome> {
    if (retry && 'fault' in (this.#settled.get(command) ?? {})) this.forget(command);
    return this.#outcomes.getOrInsertComputed(command, () => this.#execute(command));
  }

  secretOf(command: string): string | undefined {
    const outcome = this.#settled.get(command);
    return outcome && 'secret' in outcome ? outcome.secret : undefined;
  }

  hasRun(command: string): boolean {
    return this.#settled.has(command);
  }

  forget(command: string): void {
    if (this.#settled.delete(command)) this.#outcomes.delete(command);
  }

  async #execute(command: string): Promise<Outcome> {
    const { stdout, stderr, failed, timedOut, exitCode } = await execa(command, {
      shell: true,
      cwd: homedir(),
      env: { ...(await this.#environment.read()), [MARK_VARIABLE]: this.#mark },
      extendEnv: false,
      stdio: onlyStdio('ignore', 'pipe', 'pipe'),
      timeout: PATIENCE_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
      reject: false,
    });
    const secret = stdout.trim();
    const failure = timedOut ? 'did not end within a minute' : `failed${exitCode ? ` with exit code ${exitCode}` : ''}`;
    const fault = failed ? failure : secret === '' && 'printed nothing';
    const outcome = fault ? { fault, details: stderr.slice(-1000).trim() || undefined } : { secret };
    this.#settled.set(command, outcome);
    return outcome;
  }
}
