import { readFileSync } from 'node:fs';
import type { Remote } from '../../shared/remote.ts';
import { has } from '../installs/features.ts';
import { type LaunchInputs, type LaunchPlan, planLaunch } from '../launch/plan.ts';
import { mayUseLogins } from '../profiles/models.ts';
import type { Parcel } from './parcels.ts';
import { STAND_INS } from './protocol.ts';
import { type Reach, type ReachParts, reachOf } from './reach.ts';
import { ship } from './shipping.ts';

export interface RemotePlan extends Reach {
  parcel?: Parcel;
  passed: string[];
  usesLogins: boolean;
}

/** The ordinary plan, in a host's terms. Making it asks the host nothing. */
export async function planRemoteLaunch(parts: ReachParts, inputs: LaunchInputs, remote: Remote): Promise<LaunchPlan> {
  const { profile, install, cwd } = inputs;
  const usesLogins = mayUseLogins(parts.gateways, profile) && has(install, 'sharedLogins');
  const { additions, parcel } = await ship(inputs.additions, inputs.agentDir);
  const { agentDir, sessionDir, broker: brokerOrigin } = STAND_INS;
  const plan = planLaunch({ ...inputs, additions, agentDir, sessionDir, brokerOrigin });
  const { ELECTRON_RUN_AS_NODE: _forElectron, ...env } = plan.env;
  const reach = await reachOf(parts, profile, remote, cwd);
  return { ...plan, env, program: ['pi'], remote: { ...reach, parcel, usesLogins, passed: profile.pass_env } };
}

/** Gives a launch a file of Pier's own that a variable names. */
export function withFile(plan: LaunchPlan, variable: string, path: string): Pick<LaunchPlan, 'env' | 'files'> {
  if (!plan.remote) return { env: { ...plan.env, [variable]: path }, files: plan.files };
  return {
    env: { ...plan.env, [variable]: `${plan.agentDir}/${variable}` },
    files: { ...plan.files, [variable]: readFileSync(path, 'utf8') },
  };
}
