import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { keychainAccountsIn } from '../../../electron/gateways/secret-sites.ts';
import { readText } from '../../../electron/home/files.ts';
import { App } from '../../support/app.ts';
import { isRunning } from '../../support/files.ts';
import { echo, type Gateway } from '../../support/gateway.ts';
import { keysOn } from '../../support/keychain.ts';
import { type Machine, until } from '../../support/machine.ts';
import { childrenOf, commandOf, markedOn, markOf, signalAll } from '../../support/processes.ts';
import { callFromWindow, inQuickWindow } from '../../support/window-call.ts';
import { unfinishedIn } from './data-folder.ts';
import type { Facts } from './round.ts';
import { NOTES, VERSION } from './works.ts';

export type Victim = 'Pier' | 'pi' | 'renderer';

/** A Pier with windows that can be killed in each of its parts, brought back, and asked what it holds. */
export class Rig {
  readonly machine: Machine;
  readonly gateway: Gateway;
  victim: Victim;
  /** Names the conversation of the turns, and the prompts that were answered in it. */
  subject = 'first';
  answeredPrompts: string[] = [];
  readonly #pier: { app: App };
  #pid: number;
  #renderer: number;
  /** Whatever has to end now that the victim has. */
  #doomed: () => number[];
  /** A call from a window that dies is never answered. */
  #windowGone = Promise.withResolvers<never>();

  constructor(pier: { machine: Machine; gateway: Gateway; app: App }) {
    this.#pier = pier;
    this.machine = pier.machine;
    this.gateway = pier.gateway;
  }

  get cli() {
    return this.#pier.app.cli;
  }

  call(method: string, input?: object) {
    return Promise.race([callFromWindow(this.#pier.app, method, input), this.#windowGone.promise]);
  }

  #read(topic: string) {
    return this.call('topics.read', { topic });
  }

  #findRenderer() {
    return this.#pier.app.inMain(({ webContents }) => {
      const page = webContents.getAllWebContents().find((page) => page.getURL().endsWith('/quick.html'));
      return !page || page.isCrashed() || page.isLoading() ? 0 : page.getOSProcessId();
    });
  }

  async aimAt(victim: Victim) {
    this.victim = victim;
    this.#pid = (await this.#read('status')).pid;
    this.#renderer = await this.#findRenderer();
    const family = childrenOf(this.#pid, true);
    this.#doomed = () => (victim === 'Pier' ? [this.#pid, ...family, ...markedOn(this.machine)] : [this.#renderer]);
    if (victim === 'pi') await this.call('quick.open'); // For a spare.
  }

  kill() {
    if (this.victim === 'pi') return this.#killPis();
    process.kill(this.victim === 'Pier' ? this.#pid : this.#renderer, 'SIGKILL');
    this.#windowGone.promise.catch(() => {});
    this.#windowGone.reject(new Error('The window has gone.'));
    return true;
  }

  /** Every pi, and the installer, but not git. */
  #killPis() {
    const pis = childrenOf(this.#pid).filter((pid) => markOf(pid) && !/^\S*git /.test(commandOf(pid)));
    const marks = pis.map(markOf);
    this.#doomed = () => markedOn(this.machine).filter((pid) => marks.includes(markOf(pid)));
    return signalAll(pis, 'SIGKILL').length > 0;
  }

  /** Does only what a user would: starts Pier again if it was Pier that went. */
  async recover() {
    await expect.poll(() => this.#doomed().filter(isRunning).map(commandOf)).toEqual([]);
    const traces = unfinishedIn(this.cli.home.path);
    if (this.victim === 'Pier') this.#pier.app = await App.launch(this.machine);
    if (this.victim === 'renderer')
      await until('the page to come back', async () => ![0, this.#renderer].includes(await this.#findRenderer()));
    await until('the prompt box', () => inQuickWindow(this.#pier.app, `document.querySelector('textarea') !== null`));
    this.#windowGone = Promise.withResolvers();
    // Work that a window began may go on without it. This call waits in the same line as imports do.
    await this.call('bundles.removal', { bundle: 'none' }).catch(() => {});
    return traces;
  }

  /** Each part of the imported bundle, which must all be of one version. */
  factsOfImport(version: string | undefined): Facts {
    return {
      'imported profile': version,
      'gateway erebine': version && `${version} ere_key_0123456789_${version}`,
      bundle: version,
    };
  }

  async facts(): Promise<Facts> {
    const topics = ['status', 'settings', 'gateways', 'profiles', 'schedules', 'installs', 'bundles'];
    const [status, settings, gateways, profiles, schedules, installs, bundles] = await Promise.all(
      topics.map((topic) => this.#read(topic)),
    );
    const problems = [status, ...gateways, ...profiles, ...schedules].flatMap(({ problems }) => problems);
    expect([...problems, ...installs.flatMap(({ problem }) => problem ?? [])]).toEqual([]);
    const { home } = this.cli;
    const keys = await keysOn(this.machine);
    const keyOf = (id: string) => keys[keychainAccountsIn(readText(home.gatewayFile(id)))[0]];
    const imported = profiles.find(({ name }) => name === 'imported');
    return {
      ...this.factsOfImport(undefined),
      theme: settings.theme,
      draft: (await this.call('drafts.read', { box: 'typed' })).text,
      instructions: readText(home.instructionsFile('main', 'instructions'))?.trim(),
      install: installs.some(({ version }) => version === VERSION) || undefined,
      'imported profile': imported && this.#versionsIn(imported),
      bundle:
        bundles[0] &&
        JSON.parse(readText(join(home.bundles, `${bundles[0].id}.json`))).base.profile.model.split('/')[1],
      ...Object.fromEntries(
        [
          ...gateways.map(({ id, models }) => [`gateway ${id}`, `${models.map(({ id }) => id)} ${keyOf(id)}`]),
          ...profiles.map(({ name, timeout_seconds = 0 }) => [`profile ${name}`, timeout_seconds]),
          ...schedules.map(({ id, fields }) => [`schedule ${id}`, fields.prompt]),
        ].filter(([fact]) => fact !== 'profile imported'),
      ),
    };
  }

  #versionsIn({ name, model }: { name: string; model: string }) {
    const notes = Array.from({ length: NOTES }, (_, index) => `skills/notes/${index}.md`);
    const texts = ['APPEND_SYSTEM.md', ...notes].map((file) =>
      readFileSync(join(this.cli.home.profileFolder(name), file), 'utf8').trim(),
    );
    return [...new Set([model.split('/')[1], ...texts])].join();
  }

  /** A whole turn. Returns all that the model was told. */
  async tryTurn(profile: string, input: object = {}) {
    this.gateway.script = echo;
    const turn = { profile, prompt: 'still there?', callerCwd: this.machine.home, canApprove: false, ...input };
    expect(await this.call('turns.run', turn)).toMatchObject({ status: 'completed' });
    return JSON.stringify(this.gateway.requests.at(-1).body.messages);
  }
}
