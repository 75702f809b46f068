import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { PierError } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { findProgram } from '../changes/programs.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Resources } from '../platform/resources.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { SANDBOX_VARIABLE, type SandboxSetup, TRIAL_FLAG } from './protocol.ts';

const TRIAL_TIMEOUT_MS = 30_000;
const LINUX_PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' };

/** The sets of programs with which a sandbox has been seen to start. */
const proven = new Set<string>();

function unavailable(profile: string, cause: string, step: string, details?: string): PierError {
  const place = profilePlace(profile, 'Sandbox');
  const message = `The profile “${profile}” needs the sandbox, ${cause}.`;
  return new PierError({ code: 'forbidden', message, hint: `${step}, or switch its sandbox off.`, details, place });
}

export function requireSupportedSystem(profile: string): void {
  if (process.platform !== 'linux' && process.platform !== 'darwin')
    throw unavailable(profile, 'which works on Linux and macOS only', 'Run Pier in WSL 2');
}

export function findPrograms(profile: string, env: Environment, resources: Resources): SandboxSetup['programs'] {
  const { seccomp, javaAgent } = resources.sandbox;
  const bash = findProgram('/bin/bash', env) ?? findProgram('bash', env);
  if (!bash) throw unavailable(profile, 'but bash is not installed', 'Install it');
  if (process.platform === 'darwin') return { bash, javaAgent };

  const found = Object.keys(LINUX_PACKAGES).map((name) => [name, findProgram(name, env)]);
  const missing = Object.values(LINUX_PACKAGES).filter((_name, index) => !found[index]?.[1]);
  if (missing.length > 0) {
    const cause = `but ${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed`;
    throw unavailable(profile, cause, `Run \`sudo apt install ${missing.join(' ')}\` or your system’s equivalent`);
  }
  // The library would carry on without it, and leave every socket open, the keychain's included.
  if (!existsSync(seccomp))
    throw unavailable(profile, `which cannot close sockets on ${process.arch}`, 'Use an x64 or arm64 build of Pier');
  return { ...Object.fromEntries(found), bash, seccomp, javaAgent };
}

/** Having the programs is not enough: containers and some distributions forbid the namespaces that they need. */
export async function requireWorking(
  profile: string,
  setup: SandboxSetup,
  env: Environment,
  mark: string,
): Promise<void> {
  const key = JSON.stringify(setup.programs);
  if (proven.has(key)) return;
  const [file, ...args] = setup.keeper;
  const trial: SandboxSetup = { ...setup, limits: { ...setup.limits, folders: [], gitStores: [] } };
  const { failed, stderr, shortMessage } = await execa(file, [...args, TRIAL_FLAG], {
    env: { ...env, [SANDBOX_VARIABLE]: JSON.stringify(trial), [MARK_VARIABLE]: mark },
    extendEnv: false,
    stdio: onlyStdio('ignore', 'ignore', 'pipe'),
    timeout: TRIAL_TIMEOUT_MS,
    reject: false,
  });
  if (!failed) return void proven.add(key);
  const step =
    process.platform === 'linux'
      ? 'Let bubblewrap make user namespaces (on Ubuntu 24.04 and later, with an AppArmor profile for bwrap)'
      : 'Start Pier from outside any other sandbox';
  throw unavailable(profile, 'which does not start on this system', step, (stderr || shortMessage)?.slice(-2000));
}
