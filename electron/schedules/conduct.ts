// One run of a schedule, by the ordinary path of a turn.
import { addAbortListener } from 'node:events';
import type { Spending } from '../../shared/budget.ts';
import { NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import type { Ending, Usage } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { problemOf } from '../../shared/problem.ts';
import { textPrompt } from '../../shared/prompt.ts';
import { DEFAULT_RUN_SECONDS } from '../../shared/schedule.ts';
import { fillTemplate } from '../../shared/schedule-template.ts';
import { describeSeconds } from '../../shared/schedule-view.ts';
import { headline } from '../../shared/text.ts';
import { tokensOf } from '../../shared/usage.ts';
import type { Conversation } from '../conversations/conversation.ts';
import { timedOut } from '../conversations/turn.ts';
import type { Core } from '../core.ts';
import type { Launch } from '../launch/planner.ts';
import { whenAborted } from '../platform/async.ts';
import type { Unsubscribe } from '../platform/signal.ts';
import type { Visit } from '../subjects/subjects.ts';
import type { Outcome } from './runs.ts';
import type { Job } from './scheduler.ts';

const KEPT_RECEIPTS = 20;
const KEPT_CHARACTERS = 200;

export type ConductParts = Pick<Core, 'profiles' | 'planner' | 'conversations' | 'subjects' | 'budgets'>;

interface Terms {
  job: Job;
  launch: Launch;
  seconds: number;
  over: AbortSignal;
  /** How it ends once `over` is aborted. */
  ending(): Ending;
}

const spendingOf = (usage: Usage): Spending => ({ tokens: tokensOf(usage), cost: usage.cost });

const STRICTEST_FIRST: PermissionMode[] = ['deny', 'ask', 'edit', 'auto'];

/** What the user allowed while they were in the conversation must not hold once they have left. */
function stricter(own: PermissionMode, chosen: PermissionMode | undefined): PermissionMode | undefined {
  return STRICTEST_FIRST.find((mode) => mode === own || mode === chosen);
}

/** Records what is spent, and refuses what nobody answers. */
function watch(conversation: Conversation, { schedule, report }: Job): Unsubscribe {
  const timers = new Map<string, NodeJS.Timeout>();
  let unanswered = 0;
  const refuse = (id: string): void => {
    report({ unanswered: ++unanswered });
    const wait = describeSeconds(schedule.approval_seconds);
    conversation.approvals.refuse(id, `Refused: this needs the user’s approval, and nobody answered within ${wait}.`);
  };
  const unfollow = conversation.follow({
    // So that an approval is announced like any other, and the run's end is not.
    isInView: () => conversation.transcript.approvals.length === 0,
    onEvent(event): void {
      const { turn } = conversation;
      if (event.type === 'approval_requested')
        timers.set(event.approval.id, setTimeout(refuse, schedule.approval_seconds * 1000, event.approval.id));
      if (event.type === 'approval_closed') clearTimeout(timers.get(event.id));
      if (turn && (event.type === 'reply' || event.type === 'usage')) report(spendingOf(turn.usage));
    },
  });
  return () => {
    for (const timer of timers.values()) clearTimeout(timer);
    unfollow();
  };
}

/** The user may be talking to it just now. */
async function whenFree(conversation: Conversation, over: AbortSignal): Promise<void> {
  while (conversation.turn && !over.aborted) {
    const { promise, resolve } = Promise.withResolvers<void>();
    const unsubscribe = conversation.changed.subscribe(resolve);
    await Promise.race([promise, whenAborted(over)]).finally(unsubscribe);
  }
}

async function takeTurn({ conversations }: ConductParts, terms: Terms, visit: Visit): Promise<TurnResult> {
  const { job, launch, seconds, over, ending } = terms;
  const { schedule, budget } = job;
  const earlier = visit.conversation ? await conversations.get(visit.conversation) : undefined;
  earlier?.requireFree();
  if (over.aborted) return { ...ending(), conversation: null, text: '', usage: NO_USAGE };

  const conversation = earlier ?? conversations.create(launch);
  if (!earlier) visit.begin(conversation.id);
  job.report({ conversation: conversation.id });
  const text = fillTemplate(schedule.prompt, { ...job, cwd: conversation.cwd, timeZone: schedule.time_zone });
  const prompt = { ...textPrompt(text), files: visit.files };
  const unwatch = watch(conversation, job);
  // A turn with an owner runs no `!` command, and dismisses an extension's dialog.
  const request = { prompt, owner: job, canApprove: true, timeoutSeconds: seconds, budget, onNearLimit: job.warn };
  const permissions = stricter(launch.profile.permissions, conversation.chosenMode);
  const result = conversations.runUnattended(conversation, { ...request, permissions }, launch);
  if (visit.notice) conversation.emit({ type: 'notice', text: visit.notice });
  const { turn } = conversation;
  addAbortListener(over, () => turn?.interrupt(ending()));
  return result.finally(unwatch);
}

function outcomeOf(result: TurnResult, keepsWords: boolean): Outcome {
  const { status, problem, text, usage, receipts = [], proposals } = result;
  const words = {
    text: headline(text, KEPT_CHARACTERS),
    receipts: receipts
      .slice(0, KEPT_RECEIPTS)
      .map(({ tool, text }) => ({ tool, text: headline(text, KEPT_CHARACTERS) })),
  };
  return {
    ...{ status: problem?.code === 'budget' ? 'limited' : status, problem, proposals },
    ...spendingOf(usage),
    ...(keepsWords && words),
  };
}

/** A conversation that the user is using is no fault of the schedule's. */
function skipIfInUse(error: unknown): Outcome {
  const problem = problemOf(error);
  return { status: problem.code === 'conflict' ? 'skipped' : 'failed', problem };
}

export async function conductRun(parts: ConductParts, job: Job): Promise<Outcome> {
  const { profiles, planner, subjects, budgets } = parts;
  const { profile, name, schedule, stopped } = job;
  const seconds = schedule.timeout_seconds ?? profiles.get(profile).timeout_seconds ?? DEFAULT_RUN_SECONDS;
  // The time runs from here, since planning can wait for a keychain or a key's command.
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), seconds * 1000);
  const over = AbortSignal.any([stopped, deadline.signal]);
  const ending = (): Ending => (stopped.aborted ? { status: 'aborted' } : timedOut(seconds));
  try {
    const problem = await budgets.require(profiles.get(profile)).catch(problemOf);
    if (problem) return { status: problem.code === 'budget' ? 'limited' : 'failed', problem };
    // A schedule is the user's standing request, so it gets its keys and packages as a prompt would. Nobody is asked
    // about a folder, whose code is left out until it is trusted.
    const planned = planner.plan({ profile, cwd: schedule.cwd, canAsk: false }, true);
    const launch = await Promise.race([planned, whenAborted(over)]);
    if (!launch) return ending();
    const limits = { turns: schedule.rotate_runs, tokens: schedule.rotate_tokens, hours: schedule.rotate_hours };
    const subject = { profile, name, key: job.subject, cwd: launch.plan.cwd, limits };
    const terms = { job, launch, seconds, over, ending };
    return await subjects
      .visit({ ...subject, whenFree: (busy) => whenFree(busy, over) }, over, (visit) => takeTurn(parts, terms, visit))
      .then(
        (result) => (result ? outcomeOf(result, launch.profile.history) : ending()),
        (error) => (stopped.aborted ? ending() : skipIfInUse(error)),
      );
  } finally {
    clearTimeout(timer);
  }
}
