import type { PierEvent } from '../../shared/events.ts';
import { PierError } from '../../shared/problem.ts';
import type { Habit } from '../../shared/prompt.ts';
import type { Agent } from '../launch/agent.ts';
import type { Terms } from '../launch/terms.ts';
import { MAX_OUTPUT_LENGTH, outputOf } from '../rpc/content.ts';
import { shellFinished, shellStarted } from '../rpc/translate.ts';

interface Setting extends Terms {
  agent: Agent;
  emit(event: PierEvent): void;
}

/** How much of the output's end is shown while a command runs. */
const TAIL_LENGTH = MAX_OUTPUT_LENGTH / 10;

async function runShell(command: string, isPrivate: boolean, { agent, emit, ...terms }: Setting): Promise<void> {
  if (!command) throw new PierError({ code: 'invalid', message: 'No command follows the “!”.', hint: 'Try !ls.' });
  const started = shellStarted(command, isPrivate);
  let tail = '';
  emit(started);
  const unsubscribe = agent.shellOutput.subscribe((delta) => {
    tail = (tail + delta).slice(-TAIL_LENGTH);
    emit({ type: 'tool_output', id: started.id, output: outputOf(tail) });
  });
  const answer = await agent
    .perform({ type: 'bash', command, excludeFromContext: isPrivate }, terms)
    .finally(unsubscribe);
  if (answer) emit(shellFinished(answer.data));
}

export async function performHabit(habit: Habit, setting: Setting): Promise<void> {
  if (habit.kind === 'shell') return runShell(habit.command, habit.isPrivate, setting);
  const { agent } = setting;
  if (habit.kind === 'reload') return agent.prompt('/reload', setting);
  await agent.perform({ type: 'compact', customInstructions: habit.focus || undefined }, setting);
}
