import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { Place } from '../../../shared/place.ts';
import { App } from '../../support/app.ts';
import { setModels } from '../../support/conversation.ts';
import { type Gateway, startGateway } from '../../support/gateway.ts';
import { type Machine, until } from '../../support/machine.ts';
import { Session } from '../../support/sessions.ts';
import { profileMain } from '../support/cpu-profile.ts';
import { meterMemory } from '../support/peak-memory.ts';
import { meterStalls, type Stall } from '../support/stalls.ts';

export const WINDOWS = ['quick prompt', 'manager'] as const;
export type Window = (typeof WINDOWS)[number];

export interface Case {
  /** It is also run at ten times this size. */
  usual: number;
  unit: string;
  run(stage: Stage, size: number): Promise<void>;
}

export interface Figures {
  ms: number;
  mb: number;
  stall: Stall;
}

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const promptBox = (page: Page) => page.getByRole('textbox', { name: 'Prompt' });
export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** To the frame. Playwright's own waits look ever less often, and would add up to half a second. */
export async function shown(page: Page, text: string | RegExp) {
  const source = typeof text === 'string' ? RegExp.escape(text) : text.source;
  await page.waitForFunction((source) => new RegExp(source).test(document.body.textContent), source);
}

/** A new Pier with a home of its own, for one case at one size. So each figure includes what is loaded on first use. */
export class Stage {
  readonly figures = new Map<string, Figures>();
  machine: Machine;
  gateway: Gateway;
  app: App;
  manager: Page;
  #name: string;
  #profiles: string | undefined;
  #link: Awaited<ReturnType<App['cli']['link']>>;

  static async open(machine: Machine, name: string, profiles?: string) {
    const stage = Object.assign(new Stage(), { machine, gateway: await startGateway() });
    stage.#name = name;
    stage.#profiles = profiles;
    machine.env.PIER_HOME = join(machine.root, name, 'pier');
    await stage.#launch();
    return stage;
  }

  get client() {
    return this.#link.client;
  }

  get home() {
    return this.app.cli.home;
  }

  async time(work: string, through: Window | 'CLI', act: () => Promise<unknown>) {
    await this.#settle();
    const endProfile = this.#profiles && (await profileMain(this.app));
    const endStalls = await meterStalls(this.app);
    const endMemory = meterMemory();
    const start = performance.now();
    await act();
    const ms = performance.now() - start;
    this.figures.set(`${work} | ${through}`, { ms, mb: endMemory(), stall: await endStalls() });
    const file = `${this.#name} ${work} ${through}`.replace(/\W+/g, '-');
    if (endProfile) await endProfile(join(this.#profiles, `${file}.cpuprofile`));
  }

  /** A `pier` command that must succeed. */
  pier(...args: string[]) {
    return this.app.cli.json(args);
  }

  folder(name: string, files?: Record<string, string>) {
    return this.machine.folder(join(this.#name, name), files);
  }

  /** The gateway and the profile `work`. Returns the profile's folder. */
  async addProfile(fields: object = {}, files?: Record<string, string>) {
    const cwd = this.folder('work', files);
    await this.pier('gateway', 'add', 'work', '--url', this.gateway.url, '--model', 'm1');
    // A window so wide that pi does not summarize.
    setModels(this.app.cli, 'work', [{ id: 'm1', contextWindow: 100_000_000, input: ['text', 'image'] }]);
    await this.client.call('profiles.add', { name: 'work', model: 'work/m1', cwd, ...fields });
    return cwd;
  }

  /** A stored conversation of the profile `work`, whose last reply ends in "End of ID." */
  addConversation(id: string, cwd: string, messages = 0) {
    const session = new Session(cwd);
    for (let n = 0; n < messages / 4; n++)
      session
        .prompt(`Question ${n}`)
        .tool('bash', { command: `make ${n}` }, 'ok\n'.repeat(200))
        .reply(`## Step ${n}\n\n${'The **tide table** is read by `parse()`, checked and stored. '.repeat(10)}`);
    session.turn('And last?', `End of ${id}.`).write(this.home.sessionFile('work', id));
    return id;
  }

  async goTo(place: Place) {
    await this.client.call('manager.open', { place });
  }

  /** Shows a conversation of `addConversation`. Returns the window's page. */
  async show(window: Window, id: string) {
    const page = window === 'manager' ? this.manager : this.app.quick;
    if (window === 'manager') await this.goTo({ section: 'conversations', id });
    else {
      await this.app.showQuick();
      const message = { id: -Date.now(), method: 'quick.open', input: { conversation: id } };
      await page.evaluate((message) => globalThis.pier.send(message), message);
    }
    await shown(page, `End of ${id}.`);
    return page;
  }

  /** A prompt box of the profile `work`: an empty quick prompt, or a short conversation in the manager. */
  async startIn(window: Window, cwd: string) {
    if (window === 'manager') return this.show(window, this.addConversation('short', cwd));
    await this.app.startOn('work');
    await this.app.cli.spare('work');
    return this.app.quick;
  }

  async send(page: Page, text: string) {
    await promptBox(page).fill(text);
    await promptBox(page).press('Enter');
  }

  /** One whole turn with the echoing gateway. */
  async ask(page: Page, text: string) {
    await this.send(page, text);
    await shown(page, `You said: ${text}`);
    await this.turnsEnded();
  }

  turnsEnded() {
    return until('the turns to end', async () => (await this.client.read('status')).runningTurns === 0);
  }

  /** Each save dialog answers with a path in a scratch folder. */
  async answerSaveDialogs() {
    await this.app.inMain(({ dialog }) => {
      dialog.showSaveDialog = async ({ defaultPath }) => ({ filePath: `${process.env.PIER_HOME}/../${defaultPath}` });
    });
  }

  async restart() {
    await this.#quit();
    await this.#launch();
  }

  async close() {
    await this.#quit();
    this.gateway.close();
  }

  #settle() {
    return until('every pi to be at rest', async () =>
      (await this.client.read('status')).processes.every(({ state }) => state === 'spare' || state === 'idle'),
    );
  }

  async #launch() {
    this.app = await App.launch(this.machine, { background: false });
    this.#link = await this.app.cli.link();
    this.manager = await this.app.page('manager');
    this.manager.context().setDefaultTimeout(120_000);
    await button(this.manager, 'Usage').waitFor();
  }

  async #quit() {
    this.#link.close();
    await this.app.cli.exec(['quit']);
  }
}
