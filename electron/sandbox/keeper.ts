// A program of its own, one for each sandboxed pi that runs a command. It holds the proxy and turns the limits into
// the OS's terms. The library takes over its process's signals and litters its folder, so it cannot live in pi.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { getDefaultWritePaths, SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../shared/problem.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { isWithin } from '../platform/paths.ts';
import { withoutKeychainService } from './keychain-service.ts';
import { writableIn } from './limits.ts';
import { COMMAND_VARIABLE, type KeeperAnswer, SANDBOX_VARIABLE, type SandboxSetup, TRIAL_FLAG } from './protocol.ts';
import { type Protection, protect } from './run-later.ts';

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:|$)/i;

const { limits, programs, shell }: SandboxSetup = JSON.parse(process.env[SANDBOX_VARIABLE] ?? '');
/** Not under TMPDIR, which may be too long for a socket's path. */
const ownFolder = realpathSync(mkdtempSync('/tmp/pier-sandbox-'));
const protections = new Map<string, Protection>();

function filesystem(readOnly: string[]): SandboxRuntimeConfig['filesystem'] {
  const literally = (paths: string[]): { path: string; literal: true }[] =>
    paths.map((path) => ({ path, literal: true }));
  const writable = writableIn(limits);
  // The library opens a few folders for its makers' own product.
  const unwanted = getDefaultWritePaths().filter(
    (path) => !path.startsWith('/dev/') && !writable.some((folder) => isWithin(path, folder)),
  );
  const kept = limits.readOnly.filter((path) => writable.some((folder) => isWithin(folder, path)));
  return {
    denyRead: literally(limits.hidden),
    allowRead: literally([...limits.readable, ...writable]),
    allowWrite: literally(writable),
    denyWrite: literally([...kept, ...readOnly, ...unwanted, ownFolder]),
  };
}

/** What runs first within the sandbox. */
function entrance(): string {
  // A command has a loopback of its own. The machine's is reached through the proxy, like any other host.
  const direct = limits.hosts.some((host) => LOOPBACK.test(host)) ? '' : 'localhost,127.0.0.1,::1';
  const variables = [`TMPDIR=${limits.temp}`, `PATH=${shell.path}`, `NO_PROXY=${direct}`, `no_proxy=${direct}`];
  const start = joinWords(['/usr/bin/env', '-u', COMMAND_VARIABLE, ...variables, shell.program, '-c']);
  return `exec ${start} "$${COMMAND_VARIABLE}"`;
}

async function open(id: string): Promise<string> {
  mkdirSync(limits.temp, { recursive: true, mode: 0o700 });
  const protection = protect(limits.folders);
  try {
    const config = { filesystem: filesystem(protection.readOnly) };
    const text = await SandboxManager.wrapWithSandbox(entrance(), programs.bash, config);
    protections.set(id, protection);
    return process.platform === 'darwin' ? withoutKeychainService(text) : text;
  } catch (error) {
    protection.release();
    throw error;
  }
}

function close(id: string): string {
  protections.get(id)?.release();
  if (protections.delete(id)) SandboxManager.cleanupAfterCommand();
  return '';
}

async function serve(): Promise<number> {
  for await (const line of createInterface({ input: process.stdin })) {
    const [request, id = ''] = line.split(' ');
    const answer: KeeperAnswer = await Promise.resolve(request === 'open' ? open(id) : close(id)).then(
      (text) => ({ text }),
      (error) => ({ error: messageOf(error) }),
    );
    console.log(JSON.stringify(answer));
  }
  return 0;
}

async function tryOnce(): Promise<number> {
  const env = { ...process.env, [COMMAND_VARIABLE]: ':' };
  return spawnSync(programs.bash, ['-c', await open('trial')], { env, stdio: 'inherit' }).status ?? 1;
}

async function keep(): Promise<number> {
  process.chdir(ownFolder);
  process.env.TMPDIR = ownFolder;
  process.on('exit', () => {
    for (const id of protections.keys()) close(id);
    rmSync(ownFolder, { recursive: true, force: true });
  });
  process.on('SIGTERM', () => process.exit(1));
  await SandboxManager.initialize({
    network: { allowedDomains: limits.hosts, deniedDomains: limits.deniedHosts, strictAllowlist: true },
    filesystem: filesystem([]),
    bwrapPath: programs.bwrap,
    socatPath: programs.socat,
    ripgrep: { command: programs.rg ?? 'rg' },
    seccomp: { applyPath: programs.seccomp },
    javaAgentJarPath: programs.javaAgent,
  });
  return (process.argv.includes(TRIAL_FLAG) ? tryOnce() : serve()).finally(() => SandboxManager.reset());
}

keep().then(process.exit, (error) => {
  console.error(messageOf(error));
  process.exit(1);
});
