import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { root } from '../../build/paths.ts';
import { BACKGROUND_FLAG } from '../../electron/platform/electron-flags.ts';
import { Cli, electronPath, WINDOWED_FLAGS } from './cli.ts';
import { isLinux, type Machine, until } from './machine.ts';

/** The real app with its windows, on a machine with a display. */
export class App {
  #electron: ElectronApplication;
  machine: Machine;
  cli: Cli;
  quick: Page;

  static async launch(machine: Machine, { background = true, args = [] } = {}) {
    const app = new App();
    app.machine = machine;
    app.cli = new Cli(machine);
    app.#electron = await _electron.launch({
      executablePath: electronPath,
      args: [root, ...WINDOWED_FLAGS, ...(background ? [BACKGROUND_FLAG] : []), ...args],
      env: machine.env,
    });
    app.quick = await app.page('quick');
    await app.prompt.waitFor();
    return app;
  }

  page(name: 'quick' | 'manager') {
    return until(`the ${name} window`, () =>
      this.#electron.windows().find((page) => page.url().endsWith(`/${name}.html`)),
    );
  }

  get prompt() {
    return this.quick.getByRole('textbox', { name: 'Prompt' });
  }

  /**
   * Runs a function in the main process. Playwright's `evaluate` breaks into a running task there, and V8 holds its
   * result so weakly that a collection loses it. So the function gets a task of its own, and its promise is kept.
   * The result is a primitive, since reading an object would take another `evaluate`.
   */
  async inMain<T extends string | number | boolean | undefined>(run: (electron: typeof import('electron')) => T) {
    const handle = await this.#electron.evaluateHandle((electron, source) => {
      const run = process.getBuiltinModule('vm').runInThisContext(source);
      const result = new Promise(setImmediate).then(() => run(electron));
      globalThis.keptResults ??= [];
      globalThis.keptResults.push(result);
      return result;
    }, `(${run})`);
    return (await handle.jsonValue()) as T;
  }

  isQuickShown() {
    return this.inMain(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().some(
        (window) => window.isAlwaysOnTop() && window.isVisible() && window.isFocused(),
      ),
    );
  }

  /** With the real hotkey, where one can be pressed. */
  async showQuick() {
    if (await this.isQuickShown()) return;
    await (isLinux ? this.machine.xdotool('key', 'ctrl+alt+space') : this.cli.exec(['quick']));
    await until('the quick prompt to show', () => this.isQuickShown());
  }

  async hideQuick() {
    await this.quick.keyboard.press('Escape');
    await until('the quick prompt to hide', async () => !(await this.isQuickShown()));
  }

  async pick(key: string, query: string) {
    await this.quick.keyboard.press(`ControlOrMeta+${key}`);
    await this.quick.getByRole('combobox').fill(query);
    await this.quick.keyboard.press('Enter');
    await this.prompt.waitFor();
  }

  /** An empty quick prompt on this profile. */
  async startOn(profile: string) {
    await this.showQuick();
    await this.pick('p', profile);
    await this.quick.getByRole('button', { name: `Profile: ${profile}`, exact: true }).waitFor();
    await this.quick.getByRole('log').waitFor({ state: 'detached' });
    await this.prompt.fill('');
  }

  async send(text: string) {
    await this.prompt.fill(text);
    await this.prompt.press('Enter');
  }

  async openManager() {
    await this.cli.exec([]);
    return this.page('manager');
  }

  closed() {
    return this.#electron.waitForEvent('close');
  }

  async quit() {
    await Promise.all([this.closed(), this.cli.exec(['quit'])]);
  }
}
