import type { SlashCommand } from '../../shared/prompt.ts';
import type { Core } from '../core.ts';

/** The commands, skills and templates of a conversation's pi, or with none, of the one that the quick prompt would start. */
export async function listCommands(core: Core, id: string | undefined): Promise<SlashCommand[]> {
  const { conversations, quick, planner, spares, supervisor } = core;
  const conversation = id === undefined ? undefined : await conversations.get(id);
  if (conversation?.agent && conversation.agent.state !== 'stopping') return conversation.agent.commands();

  const { profile, cwd } = conversation ?? quick.state.target;
  const launch = await planner.plan({ profile, cwd, model: conversation?.transcript.model }, false);
  const spare = spares.peek(launch);
  if (spare) return spare.commands();
  const agent = supervisor.startErrand(launch);
  return agent.commands().finally(() => void agent.stop());
}
