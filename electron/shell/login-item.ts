import { app } from 'electron';
import { PierError } from '../../shared/problem.ts';
import type { Home } from '../home/home.ts';
import { Autostart } from '../launchers/autostart.ts';
import { appCommand } from '../launchers/own-command.ts';
import { BACKGROUND_FLAG, HOME_SWITCH, runtimeFlags } from '../platform/electron-flags.ts';

/** macOS gives a login item no arguments, and says this instead. */
export function wasOpenedAtLogin(): boolean {
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}

/** Starts this Pier, with this home, in the background when the user logs in. */
export class LoginItem {
  readonly #home: Home;
  readonly #program: string;
  readonly #args: string[];
  readonly #autostart: Autostart | undefined;

  constructor(home: Home, root: string) {
    this.#home = home;
    const [program, ...args] = appCommand(root);
    this.#program = program;
    this.#args = [...args, BACKGROUND_FLAG, `--${HOME_SWITCH}=${home.path}`, ...runtimeFlags()];
    this.#autostart = process.platform === 'linux' ? new Autostart(home) : undefined;
  }

  get isOn(): boolean {
    if (this.#autostart) return this.#autostart.isOn;
    // Windows reads the path as a command line here, though Electron quotes all that it writes there.
    const { openAtLogin, launchItems } = app.getLoginItemSettings({ path: `"${process.execPath}"` });
    // On Windows, `openAtLogin` speaks only of an entry with the app's own name.
    return launchItems?.some(({ name, enabled }) => enabled && name === this.#name) ?? openAtLogin;
  }

  async set(isOn: boolean): Promise<void> {
    if (this.#autostart)
      return isOn ? this.#autostart.enable([this.#program, ...this.#args]) : this.#autostart.disable();
    const isUsual = app.isPackaged && this.#home.isUsual;
    if (isOn && process.platform === 'darwin' && !isUsual) {
      throw new PierError({
        code: 'conflict',
        message: 'At login, macOS can start only the packaged Pier with its usual data folder.',
        hint: 'For a checkout or a `PIER_HOME`, have a launch agent run `pier status`.',
      });
    }
    app.setLoginItemSettings({ openAtLogin: isOn, name: this.#name, args: this.#args });
    if (isOn && process.platform === 'darwin' && app.getLoginItemSettings().status === 'requires-approval') {
      throw new PierError({
        code: 'forbidden',
        message: 'macOS has not allowed Pier to start at login.',
        hint: 'Switch Pier on under System Settings, General, Login Items.',
      });
    }
  }

  get #name(): string {
    return `Pier ${this.#home.id}`;
  }
}
