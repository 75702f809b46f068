import { setsLimit } from '../../shared/budget.ts';
import { diskFaultIn, diskProblem } from '../../shared/disk-problem.ts';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { habitIn, isCommand, messageText, type Prompt } from '../../shared/prompt.ts';
import { BUDGET_COMMAND, BUDGET_VARIABLE } from '../budgets/protocol.ts';
import { diskTrouble } from '../home/disk.ts';
import type { Home } from '../home/home.ts';
import type { Agent } from '../launch/agent.ts';
import type { Launch } from '../launch/planner.ts';
import { whenAborted } from '../platform/async.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import type { Conversation } from './conversation.ts';
import { performHabit } from './habits.ts';
import type { Turn } from './turn.ts';

export interface CourierParts {
  home: Home;
  profiles: ProfileStore;
  /** Throws if the profile has reached a daily limit. */
  requireBudget(profile: Profile): Promise<void>;
}

/** pi reports an entry that it could not write as a failed request, or dies of it. */
async function blameDisk(agent: Agent, problem: Problem | undefined): Promise<void> {
  const lines = problem?.details?.split('\n') ?? [];
  const fault = lines.map((line) => diskFaultIn(line.replace(/^Error: /, ''))).find(Boolean);
  if (!fault) return;
  await agent.stop(); // It may have torn a line, which is mended before the next pi opens the file.
  const { sessionFile, plan } = agent.options;
  throw new PierError(diskProblem(fault, plan.remote ? `pi’s files on ${plan.remote.remote.host}` : sessionFile));
}

/** Hands a conversation's prompts to pi, and remembers where pi's file differs from what the user sees. */
export class Courier {
  /** pi has the last prompt although it went back into its box, so sending it again would say it twice. */
  mustRetract = false;
  /** The file learns of a model or thinking level only from a turn that uses it. */
  hasUnusedChoice = false;
  readonly #conversation: Conversation;
  readonly #parts: CourierParts;

  constructor(conversation: Conversation, parts: CourierParts) {
    this.#conversation = conversation;
    this.#parts = parts;
  }

  async deliver(turn: Turn, prompt: Prompt, launch: Launch): Promise<void> {
    const conversation = this.#conversation;
    const { interrupted } = turn;
    const { owner, budget } = turn.request;
    const { profile, model } = launch;
    const terms = { model, interrupted, graceMs: profile.grace_seconds * 1000 };
    // Any program can reach the command line's socket, so only a window's `!` runs with no gate.
    const habit = owner ? undefined : habitIn(prompt.text);
    if (profile.budget && (!habit || habit.kind === 'compact')) await this.#parts.requireBudget(profile);
    // pi would take the prompt, and fail only once it had paid for a reply.
    const trouble = diskTrouble(this.#parts.home.path);
    if (trouble) throw new PierError(trouble);
    const agent = await conversation.seat.agentFor(launch, interrupted);
    if (this.mustRetract && !owner) await Promise.race([this.#retract(agent, model), whenAborted(interrupted)]);

    if (setsLimit(budget) && !launch.plan.env[BUDGET_VARIABLE]) await agent.prompt(`/${BUDGET_COMMAND}`, terms);
    if (habit) return performHabit(habit, { agent, ...terms, emit: (event) => conversation.emit(event) });

    const extras = { images: prompt.images, thinking: conversation.transcript.thinking };
    const isByUser = !owner && isCommand(prompt);
    const text = messageText(prompt);
    await agent.prompt(isByUser ? text.trim() : text, terms, extras).catch(async (error) => {
      await blameDisk(agent, problemOf(error));
      throw error;
    });
    await blameDisk(agent, turn.afterLastReply.problem);
    const chosen = conversation.transcript;
    if (turn.wasDelivered) this.hasUnusedChoice = model !== chosen.model || extras.thinking !== chosen.thinking;
    else if (isByUser && !interrupted.aborted) this.#acceptModel(await agent.currentModel(), model);
  }

  /** An extension may switch the model only in a command that the user gave, and only to one of the profile's. */
  #acceptModel(model: string, before: string): void {
    if (model === before) return;
    const conversation = this.#conversation;
    const text = `This profile has no model ${model}, so ${before} stays.`;
    if (this.#parts.profiles.view(conversation.profile).runnableModels.includes(model))
      conversation.configure({ model });
    else conversation.emit({ type: 'notice', text, level: 'warning' });
  }

  async #retract(agent: Agent, model: string): Promise<void> {
    await agent.retract(model);
    if (this.mustRetract) this.#conversation.emit({ type: 'retracted' });
    this.mustRetract = false;
  }
}
