import { hasJobs } from '../processes/marks.ts';
import { type PiChild, spawnPi } from '../rpc/pi-child.ts';
import type { Environment } from './login-environment.ts';
import { conversationCommand, type LaunchPlan } from './plan.ts';

export interface PiStart {
  plan: LaunchPlan;
  /** Empty to leave the choice to pi. */
  model: string;
  /** A pi that runs an errand has none. */
  sessionFile?: string;
  mark: string;
}

/** A pi that was started from a plan, on this machine or on a host. */
export interface LaunchedPi extends PiChild {
  /** Resolves once pi has been started, or has failed to be. */
  readonly ready: Promise<void>;
  /** Its folder and its session file as pi itself names them, once that is known. */
  readonly place: { cwd: string; sessionFile?: string } | undefined;
  hasJobs(): Promise<boolean>;
  /** Gives `pid` for the id that pi has where it runs, and something else for any other, such as a sub-agent's. */
  localPid(reported: number): number;
}

export function startLocalPi({ plan, model, sessionFile, mark }: PiStart, env: Environment): LaunchedPi {
  const [file, ...args] = conversationCommand(plan, model, sessionFile);
  const child = spawnPi({ file, args, cwd: plan.cwd, env });
  return {
    ...child,
    ready: Promise.resolve(),
    place: { cwd: plan.cwd, sessionFile },
    hasJobs: () => hasJobs(mark, child.pid),
    localPid: (reported) => reported,
  };
}
