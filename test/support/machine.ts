import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { withPathInCapitals } from '../../electron/platform/windows.ts';

/** Elsewhere there is no way to start a private keychain or display, and the user's own are never touched. */
export const isLinux = process.platform === 'linux';

const INHERITED = /^(PATH|PATHEXT|SystemRoot|ComSpec|ProgramFiles|TEMP|TMP|TMPDIR|LANG)$/i;

/** With no service folders, so that nothing starts but what a test asks for. */
const busConfig = (folder: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${folder}/bus</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** Waits for a state that gives no signal of its own. */
export async function until<T>(what: string, check: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function firstLine(child: ChildProcess) {
  const [chunk] = await once(child.stdout, 'data');
  return String(chunk).trim();
}

/** A user's machine in a scratch folder: a HOME, and on request a real keyring and a real desktop. */
export class Machine {
  /** Whose machine it is, if not the user's who runs the tests. That takes root. */
  #owner: { uid: number; gid: number } | undefined;
  root = realpathSync.native(mkdtempSync(join(tmpdir(), 'pier-test-')));
  home = this.folder('user');
  env: Record<string, string> = {
    ...Object.fromEntries(Object.entries(withPathInCapitals(process.env)).filter(([name]) => INHERITED.test(name))),
    HOME: this.home,
    USERPROFILE: this.home,
    SHELL: '/bin/sh',
    XDG_RUNTIME_DIR: this.folder('run'),
    PIER_HOME: join(this.root, 'pier'),
    PI_OFFLINE: '1',
    ...(!isLinux && { PIER_KEYCHAIN: 'off' }),
  };
  /** All that the notification server has been asked to show. */
  notifications = '';
  keyring: ChildProcess;
  #daemons: ChildProcess[] = [];

  static async start({ keyring = true, display = false, owner = undefined } = {}) {
    const machine = new Machine();
    // Electron finds no app-data folder in a Windows home that lacks these.
    if (process.platform === 'win32') for (const name of ['Roaming', 'Local']) machine.folder(`user/AppData/${name}`);
    machine.#owner = owner;
    machine.#handOver();
    if (!isLinux) return machine;
    await machine.#startBus();
    await Promise.all([keyring && machine.startKeyring(), display && machine.#startDesktop()]);
    return machine;
  }

  /** Makes a folder, with files in it. */
  folder(name: string, files: Record<string, string> = {}) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    }
    this.#handOver();
    return path;
  }

  async run(command: string, ...args: string[]) {
    return execa(command, args, { env: this.env, extendEnv: false, reject: false, ...this.#owner });
  }

  xdotool(...args: (string | number)[]) {
    return execa('xdotool', args.map(String), { env: this.env, extendEnv: false });
  }

  async startKeyring() {
    this.keyring = this.#spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets']);
    this.keyring.stdin.end('password');
    await this.#busName('org.freedesktop.secrets');
  }

  async stop() {
    const running = this.#daemons.filter((daemon) => daemon.exitCode === null && daemon.signalCode === null);
    await Promise.all(running.reverse().map((daemon) => daemon.kill() && once(daemon, 'exit')));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #handOver() {
    if (this.#owner) spawnSync('chown', ['-R', `${this.#owner.uid}:${this.#owner.gid}`, this.root]);
  }

  #spawn(command: string, args: string[], options: SpawnOptions = {}) {
    const daemon = spawn(command, args, {
      env: this.env,
      stdio: ['pipe', 'pipe', 'ignore'],
      ...this.#owner,
      ...options,
    });
    this.#daemons.push(daemon);
    return daemon;
  }

  async #startBus() {
    const config = join(this.env.XDG_RUNTIME_DIR, 'bus.conf');
    writeFileSync(config, busConfig(this.env.XDG_RUNTIME_DIR));
    this.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
      this.#spawn('dbus-daemon', [`--config-file=${config}`, '--print-address']),
    );
  }

  #busName(name: string) {
    const ask = [
      '--session',
      '--print-reply',
      '--dest=org.freedesktop.DBus',
      '/',
      'org.freedesktop.DBus.NameHasOwner',
      `string:${name}`,
    ];
    return until(name, async () => (await this.run('dbus-send', ...ask)).stdout.includes('true'));
  }

  async #startDesktop() {
    this.env.DISPLAY = `:${await firstLine(this.#spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp', '-noreset']))}`;
    this.folder('user/.config', {
      'gtk-3.0/settings.ini': '[Settings]\ngtk-font-name = Inter 10\n',
      'openbox/rc.xml': '<openbox_config xmlns="http://openbox.org/3.4/rc"/>', // No key bindings of its own.
    });
    await firstLine(this.#spawn('openbox', ['--startup', 'echo ready']));
    // In the top left corner, so that the first icon is at a known place.
    this.#spawn('trayer', ['--edge', 'top', '--align', 'left', '--widthtype', 'request', '--height', '24']);
    this.#spawn('dunst', ['-print']).stdout.on('data', (text) => {
      this.notifications += text;
    });
    await this.#busName('org.freedesktop.Notifications');
    await until('the tray', async () => !(await this.run('xdotool', 'search', '--class', 'trayer')).failed);
  }
}
