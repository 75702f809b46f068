import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { type Machine, until } from './machine.ts';

const isRoot = process.getuid?.() === 0;

function readOrNothing(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Several suites may run at once, so a user's name says which process it belongs to. */
const USER_NAME = /^pier-test-(\d+)-\w+(?=:)/gm;

async function removeUser(name: string) {
  await execa('/usr/sbin/userdel', ['--force', name], { reject: false }); // Another suite may have been quicker.
}

/** Those of a run that was killed outright. */
async function removeAbandonedUsers() {
  for (const [name, owner] of readFileSync('/etc/passwd', 'utf8').matchAll(USER_NAME))
    if (!existsSync(`/proc/${owner}`)) await removeUser(name);
}

/**
 * OpenSSH's server on a loopback port, for a throwaway user whose home has spaces and quotes in its name. Without root
 * it is this user, with that home. The machine's `ssh` knows it as `box`, and reads none of the real user's files.
 */
export class SshHost {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'pier-host-')));
  home = join(this.root, `it's a "home" $HOME`);
  user = isRoot ? `pier-test-${process.pid}-${randomUUID().slice(0, 8)}` : userInfo().username;
  connections = 0;
  #links = new Map<Socket, ChildProcess>();
  // One sshd for each connection, as under inetd, so that a test holds the line between them.
  #server = createServer({ noDelay: true }, (socket) => {
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', join(this.root, 'sshd_config')], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.connections++;
    this.#links.set(socket, sshd);
    for (const stream of [socket, sshd.stdin]) stream.on('error', () => {});
    socket.pipe(sshd.stdin);
    sshd.stdout.pipe(socket);
    sshd.on('exit', () => this.#links.delete(socket));
  });

  static async start(machine: Machine) {
    const host = new SshHost();
    await once(host.#server.listen(0, '127.0.0.1'), 'listening');
    try {
      await host.#addUser();
      await host.#configure(machine);
    } catch (error) {
      await host.stop();
      throw error;
    }
    return host;
  }

  /** Makes a folder in the user's home, with files in it. */
  async folder(name: string, files: Record<string, string> = {}) {
    const path = join(this.home, name);
    mkdirSync(path, { recursive: true });
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    }
    if (isRoot) await execa('chown', ['-hR', this.user, this.home]);
    return path;
  }

  /** The arguments and environment of each process that a login has started. */
  processes() {
    return readdirSync('/proc')
      .filter(Number)
      .map((pid) => ({ pid, args: readOrNothing(`/proc/${pid}/cmdline`), env: readOrNothing(`/proc/${pid}/environ`) }))
      .filter(({ env }) => env.includes(`HOME=${this.home}\0`));
  }

  /** Both ends learn of it at once. */
  cut() {
    for (const [socket, sshd] of this.#links) {
      socket.destroy();
      sshd.stdin.end();
    }
  }

  /** Nothing gets through any more, and neither end is told. */
  silence() {
    for (const [socket, sshd] of this.#links) {
      socket.unpipe().resume();
      sshd.stdout.unpipe().resume();
    }
  }

  async stop() {
    this.#server.close();
    this.cut();
    await until('the host to be idle', () => this.#links.size + this.processes().length === 0).finally(async () => {
      // What a failed test has left would otherwise pass to the next user with this id.
      const left = this.processes().map(({ pid }) => pid);
      if (left.length > 0) await execa('sh', ['-c', `kill -KILL ${left.join(' ')}`], { reject: false });
      if (isRoot) await removeUser(this.user);
      rmSync(this.root, { recursive: true, force: true });
    });
  }

  async #addUser() {
    chmodSync(this.root, 0o755);
    if (isRoot) {
      await removeAbandonedUsers();
      mkdirSync('/run/sshd', { recursive: true });
      await execa('/usr/sbin/useradd', ['-M', '-N', '-d', this.home, '-s', '/bin/bash', '-p', '*', this.user]);
    }
    // Node is where only an interactive shell would find it. It is a copy, since the user may not reach ours.
    const node = join(this.home, '.nvm/versions/node/v24');
    const prefix = dirname(dirname(process.execPath));
    const libraries = (await execa('ldd', [process.execPath], { reject: false })).stdout.match(
      /\/\S+\/bin\/\.\.\/lib\/\S+/g,
    );
    for (const folder of ['bin', 'lib']) mkdirSync(join(node, folder), { recursive: true });
    await execa('cp', ['-L', join(prefix, 'bin', 'node'), join(node, 'bin')]);
    if (libraries) await execa('cp', ['-L', ...libraries, join(node, 'lib')]);
    await this.folder('', {
      '.bashrc': 'printf "Welcome, {friend}"\n',
      '.profile': 'echo Good day\ntrap "echo exit" EXIT\nexport FROM="the host\'s\nprofile" HOST_TOKEN=withheld\n',
    });
  }

  async #configure(machine: Machine) {
    const client = machine.folder('ssh');
    const keys = [join(this.root, 'host_key'), join(client, 'key'), join(client, 'other_key')];
    await Promise.all(keys.map((path) => execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path])));
    const [hostKey, userKey, otherKey] = keys.map((path) => readFileSync(`${path}.pub`, 'utf8'));
    writeFileSync(join(this.root, 'authorized_keys'), userKey);
    writeFileSync(join(this.root, 'banner'), 'Authorised use only.\n');
    writeFileSync(
      join(this.root, 'sshd_config'),
      `HostKey ${keys[0]}
AuthorizedKeysFile ${this.root}/authorized_keys
Banner ${this.root}/banner
StrictModes no
UsePAM no
PermitUserRC no
AllowUsers ${this.user}
SetEnv "HOME=${this.home.replaceAll('"', '\\"')}" PI_OFFLINE=1
`,
    );
    const ssh = (await execa('sh', ['-c', 'command -v ssh'])).stdout;
    machine.folder('ssh', {
      known_hosts: `box ${hostKey}changed ${otherKey}`,
      config: `Host unknown
  HostKeyAlias unknown
Host changed
  HostKeyAlias changed
Host refusing
  IdentityFile ${keys[2]}
Host !refusing *
  IdentityFile ${keys[1]}
Host *
  HostName 127.0.0.1
  Port ${(this.#server.address() as AddressInfo).port}
  User ${this.user}
  HostKeyAlias box
  IdentitiesOnly yes
  UserKnownHostsFile ${client}/known_hosts
  GlobalKnownHostsFile /dev/null
  StrictHostKeyChecking no
`,
      'bin/ssh': `#!/bin/sh\nexec ${ssh} -F ${client}/config "$@"\n`,
    });
    chmodSync(join(client, 'bin', 'ssh'), 0o755);
    // Pier takes its PATH from a login shell.
    machine.env.PATH = `${client}/bin:${machine.env.PATH}`;
    machine.folder('user', { '.profile': `PATH=${client}/bin:$PATH\n` });
  }
}
