import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { execa, type Options } from 'execa';
import { root, toolchain } from '../../build/paths.ts';
import { tryConnect } from '../../electron/cli/connect.ts';
import { Home } from '../../electron/home/home.ts';
import { runtimeFlags } from '../../electron/platform/electron-flags.ts';
import { locateResources } from '../../electron/platform/resources.ts';
import { patchToml } from '../../electron/profiles/toml.ts';
import type { UsageReport } from '../../shared/usage.ts';
import { editFile } from './files.ts';
import { type Machine, until } from './machine.ts';

export const electronPath = join(root, JSON.parse(readFileSync(join(toolchain, 'electron.json'), 'utf8')).executable);
/** For an app on a test's own display, which is not the one that `runtimeFlags` looks at. */
export const WINDOWED_FLAGS = [
  ...runtimeFlags().filter((flag) => !flag.startsWith('--ozone')),
  '--disable-gpu',
  '--disable-background-networking',
];
export const piScript = join(locateResources(root).pi, 'dist', 'bundle', 'cli.js');

/** The real `pier` command on a machine. Its first use starts the real app. */
export class Cli {
  machine: Machine;
  script: string;
  /** What runs `pier`. */
  command: string[];

  constructor(machine: Machine, checkout = root) {
    this.machine = machine;
    this.script = join(checkout, 'dist', 'pier.cjs');
    this.command = [process.execPath, this.script];
  }

  get home() {
    return new Home(this.machine.env.PIER_HOME);
  }

  exec(args: string[], options: Options = {}) {
    const { env, home } = this.machine;
    return execa(this.command[0], [...this.command.slice(1), ...args], {
      cwd: home,
      input: '',
      extendEnv: false,
      reject: false,
      ...options,
      env: { ...env, ...options.env },
    });
  }

  /** For a command that must succeed. */
  async json(args: string[], options?: Options) {
    const { exitCode, stdout, stderr } = await this.exec([...args, '--json'], options);
    if (exitCode !== 0) throw new Error(`pier ${args.join(' ')} failed: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The result of a turn, however it ended. */
  async run(profile: string, prompt: string, ...flags: string[]) {
    const { exitCode, stdout } = await this.exec(['run', '--json', '--profile', profile, ...flags, prompt]);
    return { exitCode, ...JSON.parse(stdout) };
  }

  /** A gateway with the model `m1`, and a profile on it, both of one name. Returns the profile's folder. */
  async addProfile(
    name: string,
    url: string,
    { key = 'test-key-0123456789', api = 'openai-completions', permissions = 'ask', files = {} } = {},
  ) {
    const cwd = this.machine.folder(`work/${name}`, files);
    await this.json(['gateway', 'add', name, '--url', url, '--api', api, '--model', 'm1', '--key-stdin'], {
      input: key,
    });
    await this.json(['profile', 'add', name, '--model', `${name}/m1`, '--cwd', cwd, '--permissions', permissions]);
    return cwd;
  }

  /** Sets fields of a profile, as an edit by hand would. */
  editProfile(name: string, fields: object) {
    editFile(this.home.profileFile(name), (text) => patchToml(text, { ...parse(text), ...fields }));
  }

  /** Agrees to all the code of a profile, and of a folder. */
  async trust(profile: string, folder = this.machine.home) {
    await this.json(['trust', folder, '--profile', profile, '--allow-code']);
  }

  /** A client on the app's socket, as another `pier` process would be. */
  async link() {
    return until('the socket', () => tryConnect(this.home));
  }

  async processes(profile?: string) {
    const { client, close } = await this.link();
    const { processes } = await client.read('status').finally(close);
    return processes.filter((process) => !profile || process.profile === profile);
  }

  /** Today's, once every request that has ended is written. */
  async usage() {
    const { client, close } = await this.link();
    return new Promise<UsageReport>((onUpdate, reject) =>
      client.call('usage.watch', { days: 1 }, { onUpdate }).catch(reject),
    ).finally(close);
  }

  spare(profile: string) {
    return until('a spare', async () => (await this.processes(profile)).find(({ state }) => state === 'spare'));
  }
}
