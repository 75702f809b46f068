import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { actionPrompt } from '../../shared/tasks.ts';
import type { Foundation } from '../core.ts';
import { writeText } from '../home/files.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { Launch } from '../launch/planner.ts';
import { whenAborted } from '../platform/async.ts';
import { CheckThread } from './check-thread.ts';
import { taskPlan, taskProfile } from './plan.ts';
import { TASK_PATH } from './protocol.ts';
import { TaskRun } from './task-run.ts';

interface Terms {
  profile: string;
  model?: string;
  /** In seconds. */
  timeout?: number;
}

interface Task extends Terms {
  prompt: string;
  /** A JSON Schema, as text. */
  schema: string;
}

type Parts = Pick<
  Foundation,
  'broker' | 'errands' | 'ledger' | 'profileDesk' | 'profiles' | 'resources' | 'supervisor'
>;

/** Gets a value that fits a schema from a profile's model, with no conversation. */
export class Tasks {
  readonly #parts: Parts;
  readonly #runs = new WeakMap<LaunchPlan, TaskRun>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.broker.services.addRoute(TASK_PATH, (input, { plan }) => {
      const run = this.#runs.get(plan);
      if (!run) throw new Error('This pi has no task.');
      return run.submit(input);
    });
  }

  async checkSchema(schema: string): Promise<void> {
    await this.#withCheck(schema, ({ parameters }) => parameters);
  }

  async runAction(
    { action, input, ...terms }: Terms & { action: string; input: string },
    cancelled: AbortSignal,
  ): Promise<unknown> {
    const { actions } = this.#parts.profiles.get(terms.profile);
    const saved = actions.find(({ name }) => name === action);
    if (saved) return this.run({ ...terms, prompt: actionPrompt(saved, input), schema: saved.schema }, cancelled);
    throw new PierError({
      code: 'not_found',
      message: `The profile “${terms.profile}” has no action “${action}”.`,
      hint:
        actions.length > 0
          ? `It has: ${actions.map(({ name }) => name).join(', ')}.`
          : 'Add one under Advanced › Tasks.',
    });
  }

  async run(task: Task, cancelled: AbortSignal): Promise<unknown> {
    const { profiles, profileDesk, errands } = this.#parts;
    const profile = profiles.get(task.profile);
    const seconds = task.timeout ?? profile.timeout_seconds;
    const deadline = new AbortController();
    const timer = seconds && setTimeout(() => deadline.abort(), seconds * 1000);
    const stopped = AbortSignal.any([cancelled, deadline.signal]);

    const work = this.#withCheck(task.schema, async (check) => {
      await check.parameters;
      const model = task.model || profile.model || (await profileDesk.pinModel(profile));
      return errands.withLaunch({ profile: taskProfile(profile), model }, (launch) =>
        this.#perform(launch, task.prompt, check, stopped),
      );
    });
    // Planning can wait for as long as the keychain's unlock prompt stays open.
    const result = await Promise.race([work, whenAborted(stopped)]).finally(() => clearTimeout(timer));
    if (result) return result.value;
    throw new PierError(
      cancelled.aborted
        ? { code: 'conflict', message: 'The task was stopped.', hint: 'Start it again when you like.' }
        : {
            code: 'timed_out',
            message: `The task was stopped at its time limit of ${seconds} s.`,
            hint: 'Raise the limit.',
          },
    );
  }

  #withCheck<T>(schema: string, work: (check: CheckThread) => Promise<T>): Promise<T> {
    const check = new CheckThread(this.#parts.resources.checkWorker, schema);
    return work(check).finally(() => check.close());
  }

  async #perform(
    launch: Launch,
    prompt: string,
    check: CheckThread,
    stopped: AbortSignal,
  ): ReturnType<TaskRun['perform']> {
    const { ledger, supervisor } = this.#parts;
    const { profile, model } = launch;
    const file = join(launch.plan.cwd, 'parameters.json');
    await writeText(file, JSON.stringify(await check.parameters));
    if (stopped.aborted) return undefined;

    const plan = taskPlan(launch.plan, profile, file);
    const meter = ledger.meterFor({ conversation: '', profile: profile.name });
    const run = new TaskRun(check, (record, isOver) => meter(record, { model, isStopping: isOver || stopped.aborted }));
    this.#runs.set(plan, run);
    const agent = supervisor.startErrand({ ...launch, plan });
    agent.workFor(run);
    return run.perform(agent, prompt, stopped).finally(() => agent.stop());
  }
}
