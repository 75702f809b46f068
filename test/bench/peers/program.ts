import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type BrowserContext, chromium } from '@playwright/test';
import { electronPath, WINDOWED_FLAGS } from '../../support/cli.ts';
import { type Machine, until } from '../../support/machine.ts';
import { family } from '../support/processes.ts';

export async function stop(child: ChildProcess) {
  const pids = family([child.pid]);
  child.kill();
  await until('all of its processes to end', () => !pids.some((pid) => family([1]).includes(pid)));
}

/** An Electron app, started the same way whichever it is. Only its pages are debugged, and only on request. */
export class Program {
  child: ChildProcess;
  #context: Promise<BrowserContext> | undefined;

  constructor(machine: Machine, args: string[], { env = {}, isDriven = true } = {}) {
    this.child = spawn(electronPath, [...args, ...WINDOWED_FLAGS, ...(isDriven ? ['--remote-debugging-port=0'] : [])], {
      cwd: machine.home,
      env: { ...machine.env, ...env },
      stdio: ['ignore', 'ignore', isDriven ? 'pipe' : 'ignore'],
    });
    if (isDriven) this.#context = this.#connect();
  }

  get context() {
    return this.#context;
  }

  async page(address: RegExp) {
    const context = await this.#context;
    for (;;) {
      const page = context.pages().find((page) => address.test(page.url()));
      if (page) return page;
      await new Promise((resume) => setTimeout(resume, 2));
    }
  }

  async #connect() {
    for (;;) {
      const [endpoint] = /ws:\S+/.exec(String(await once(this.child.stderr, 'data'))) ?? [];
      if (!endpoint) continue;
      this.child.stderr.resume();
      return (await chromium.connectOverCDP(endpoint)).contexts()[0];
    }
  }
}
