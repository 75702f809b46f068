import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makePrivateFolder } from '../home/home.ts';
import type { Environment } from '../launch/login-environment.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';

const SCRATCH_PREFIX = '.work-';
const WHOLLY = { recursive: true, force: true, maxRetries: 5 };

/** Enough to start and to reach a network, and no key. */
const NEEDED =
  /^(PATH|PATHEXT|HOME|USERPROFILE|SystemRoot|ComSpec|TE?MP|TMPDIR|NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|SSL_CERT_(FILE|DIR)|SSH_AUTH_SOCK|(https?|all|no)_proxy)$/i;

/** Where the installer and handshakes run. Its folders lie beside the installs, so one rename completes an install. */
export class Workshop {
  readonly #folder: string;
  readonly #mark: string;

  constructor(folder: string, mark: string) {
    this.#folder = folder;
    this.#mark = mark;
  }

  environment(login: Environment): Environment {
    return {
      ...Object.fromEntries(Object.entries(login).filter(([name]) => NEEDED.test(name))),
      ELECTRON_RUN_AS_NODE: '1',
      [MARK_VARIABLE]: `${this.#mark}installs`,
    };
  }

  async inScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    makePrivateFolder(this.#folder);
    const scratch = mkdtempSync(join(this.#folder, SCRATCH_PREFIX));
    try {
      return await work(scratch);
    } finally {
      await rm(scratch, WHOLLY);
    }
  }

  /** At start-up, for what a power cut left. */
  async sweep(): Promise<void> {
    for (const scratch of this.#scratches()) await rm(scratch, WHOLLY);
  }

  /** At the last moment before Pier exits. */
  close(): void {
    for (const scratch of this.#scratches()) rmSync(scratch, WHOLLY);
  }

  #scratches(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.startsWith(SCRATCH_PREFIX)).map((name) => join(this.#folder, name));
  }
}
