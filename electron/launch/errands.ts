import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { decide, verdictFor } from '../approvals/decision.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { whenAborted } from '../platform/async.ts';
import { type Profile, profileSchema } from '../profiles/profile-file.ts';
import type { Agent } from './agent.ts';
import type { AgentOwner } from './agent-owner.ts';
import type { Launch, Planner } from './planner.ts';
import type { Supervisor } from './supervisor.ts';

/** No profile can be called this, so nothing is stored under it. */
const UNSTORED = '(errand)';

/** A profile that exists only for one errand. */
export function unstoredProfile(fields: Partial<Profile> = {}): Profile {
  return { ...profileSchema.parse({}), ...fields, name: UNSTORED };
}

export interface Errand extends Partial<Pick<AgentOwner, 'onRecord' | 'answerDialog'>> {
  profile: Profile;
  /** Left out, pi chooses. */
  model?: string;
  cancelled?: AbortSignal;
}

/** Short jobs for a real pi, launched as any other: in `deny`, in an empty folder, and keeping no conversation. */
export class Errands {
  readonly #home: Home;
  readonly #planner: Planner;
  readonly #supervisor: Supervisor;

  constructor(home: Home, planner: Planner, supervisor: Supervisor) {
    this.#home = home;
    this.#planner = planner;
    this.#supervisor = supervisor;
  }

  /** Plans a launch in a folder that lasts as long as the work. */
  async withLaunch<T>({ profile, model = '' }: Errand, work: (launch: Launch) => Promise<T>): Promise<T> {
    const folder = join(this.#home.errands, randomUUID());
    const agentDir = profile.name === UNSTORED ? join(folder, 'agent') : this.#home.agentDir(profile.name);
    const cwd = join(folder, 'work');
    makePrivateFolder(cwd);
    try {
      return await work(await this.#planner.planErrand(profile, model, { cwd, agentDir }));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  run<T>(errand: Errand, work: (agent: Agent, launch: Launch) => Promise<T>): Promise<T> {
    const { onRecord = (): void => {}, answerDialog, cancelled = new AbortController().signal } = errand;
    return this.withLaunch(errand, async (launch) => {
      const { cwd } = launch.plan;
      const bounds = { cwd, pierHome: this.#home.path, scratch: cwd };
      const agent = this.#supervisor.startErrand(launch);
      agent.owner = {
        onRecord,
        answerDialog,
        needsGate: () => true,
        judge: async (request) => verdictFor(decide('deny', request, bounds), request),
      };
      const cancellation = whenAborted(cancelled).then(() => {
        throw new PierError({
          code: 'conflict',
          message: 'That was cancelled.',
          hint: 'Start it again when you like.',
        });
      });
      return Promise.race([work(agent, launch), cancellation]).finally(() => agent.stop());
    });
  }
}
