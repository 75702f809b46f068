// What Pier, the companion and the sandbox's keeper say to each other.
import type { SandboxLimits } from './limits.ts';

/** Holds a `SandboxSetup`. A sub-agent's pi inherits it, and so is sandboxed too. */
export const SANDBOX_VARIABLE = 'PIER_SANDBOX';
/** A command travels in the environment, where it needs no quoting. */
export const COMMAND_VARIABLE = 'PIER_COMMAND';
/** Has the keeper run one empty command, and exit with its result. */
export const TRIAL_FLAG = '--trial';

export interface SandboxSetup {
  limits: SandboxLimits;
  /** What starts the keeper. */
  keeper: [file: string, ...args: string[]];
  /** Absolute paths, so that nothing that a command has put on the PATH stands in for them. */
  programs: Partial<Record<'bwrap' | 'socat' | 'rg' | 'seccomp', string>> & { bash: string; javaAgent: string };
  /** The shell, its prefix and its PATH, as they would be without a sandbox. */
  shell: { program: string; prefix: string; path: string };
}

/** A line, whose answer to `open` is the text that runs one command. */
export type KeeperRequest = `${'open' | 'close'} ${string}`;
export type KeeperAnswer = { text: string } | { error: string };
