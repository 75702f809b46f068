import type { SlashCommand } from '../../shared/prompt.ts';
import type { Core } from '../core.ts';
import type { Agent } from '../launch/agent.ts';

/** The commands, skills, templates and bridged prompts of a conversation's pi, or with none, of the one that the quick prompt would start. */
export async function listCommands(core: Core, id: string | undefined): Promise<SlashCommand[]> {
  const { conversations, quick, bridges, planner, spares, supervisor } = core;
  const conversation = id === undefined ? undefined : await conversations.get(id);
  const commandsOf = async (agent: Agent): Promise<SlashCommand[]> =>
    (await Promise.all([agent.commands(), bridges.commands(agent.options.plan)])).flat();
  if (conversation?.agent && conversation.agent.state !== 'stopping') return commandsOf(conversation.agent);

  const { profile, cwd } = conversation ?? quick.state.target;
  const launch = await planner.plan({ profile, cwd, model: conversation?.transcript.model }, false);
  const spare = spares.peek(launch);
  if (spare) return commandsOf(spare);
  const agent = supervisor.startErrand(launch);
  return commandsOf(agent).finally(() => void agent.stop());
}
