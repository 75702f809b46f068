// The entry point of every npm script. It is JavaScript with no dependencies because it must run on Node 20 in a
// fresh clone; its one job is to hand over to tasks.ts on a Node that is new enough.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const buildDir = dirname(fileURLToPath(import.meta.url));

/** @returns {string} the path of a Node that pi, Electron's package and Forge accept */
function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;

  const prefix = join(buildDir, '..', '.toolchain', 'node');
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  if (existsSync(node)) return node;

  console.error(`Node ${process.versions.node} is too old to build Pier; taking Node 24 from conda-forge.`);
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=24'];
  if (spawnSync('micromamba', create, { stdio: ['ignore', 2, 2] }).status === 0) return node;

  console.error('That needs micromamba. Install Node 24 (or 22.19 and later) and run this again.');
  process.exit(1);
}

// npm also runs `prepare` after a plain install of a checkout's dependencies, which needs no build.
const { npm_command: command = '', npm_config_local_prefix: project, npm_config_global: global } = process.env;
const isPlainInstall = !['pack', 'publish', 'link'].includes(command) && project === dirname(buildDir) && !global;
if (process.argv[2] === 'prepare' && isPlainInstall) process.exit(0);

const node = findNode();
if (node !== process.execPath) process.env.PATH = dirname(node) + delimiter + process.env.PATH;

// Stripping the types of set-up's own code is most of what a start costs when nothing is due.
const env = { ...process.env, NODE_COMPILE_CACHE: join(buildDir, '..', '.toolchain', 'compile-cache') };
const args = ['--disable-warning=ExperimentalWarning', join(buildDir, 'tasks.ts'), ...process.argv.slice(2)];
const task = spawn(node, args, { stdio: 'inherit', env });
process.on('SIGINT', () => {}); // The terminal sends it to the task too.
process.on('SIGTERM', () => task.kill());
task.on('exit', (code) => process.exit(code ?? 1));
