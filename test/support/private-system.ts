import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { execa } from 'execa';
import { root } from '../../build/paths.ts';

export const NOBODY = { uid: 65534, gid: 65534 };

const works = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

export const whyNoPrivateSystem =
  (process.getuid?.() !== 0 && 'only root can install a deb') ||
  (!works('dpkg', '--version') && 'there is no dpkg') ||
  (!works('unshare', '--mount', 'true') && 'this machine allows no mount namespace');

const SET_UP = `set -e
mount -t tmpfs tmpfs "$1"
for folder in usr opt etc var; do
  mkdir "$1/$folder" "$1/$folder.work"
  mount -t overlay overlay -o "lowerdir=/$folder,upperdir=$1/$folder,workdir=$1/$folder.work" "/$folder"
done
mount -t tmpfs tmpfs "$2"
rm -f /usr/bin/node /usr/local/bin/node
echo ready
read -r _`;

/**
 * This system with no Node and no checkout, in a mount namespace. What is installed in it lies in memory, over the
 * real files, and is gone with it, so a Pier that the developer has installed is never touched.
 */
export async function startPrivateSystem(scratch: string) {
  const holder = spawn('unshare', ['--mount', '--propagation=private', 'sh', '-c', SET_UP, 'sh', scratch, root], {
    cwd: '/',
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(holder, 'exit');
  await Promise.race([once(holder.stdout, 'data'), exited.then(() => Promise.reject(new Error('It was not set up.')))]);
  const enter = ['--target', String(holder.pid), '--mount'];
  return {
    asRoot: (...command: string[]) => execa('nsenter', [...enter, ...command]),
    /** What goes before a command. */
    asNobodyIn: (cwd: string) => ['nsenter', ...enter, `-S${NOBODY.uid}`, `-G${NOBODY.gid}`, 'env', '-C', cwd],
    async stop() {
      holder.stdin.end();
      await exited;
    },
  };
}

export type PrivateSystem = Awaited<ReturnType<typeof startPrivateSystem>>;
