import type { Command } from 'commander';
import { profilePlace } from '../../shared/profile-parts.ts';
import { headline } from '../../shared/text.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, printJson, printTable } from './output.ts';

async function proposals(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const client = await connect();
  if (id) {
    const proposal = await client.call('proposals.read', { id });
    if (json) return printJson(proposal);
    const { conversation, profile } = proposal;
    return client.call('manager.open', {
      place: conversation ? { section: 'conversations', id: conversation } : profilePlace(profile, 'HTTP tools'),
    });
  }
  const waiting = await client.call('proposals.list', {});
  if (json) return printJson(waiting);
  if (waiting.length === 0) note('No proposal is waiting.');
  printTable(waiting.map((proposal) => [proposal.id, proposal.profile, proposal.tool, headline(proposal.target)]));
}

export function addProposalCommand(program: Command): void {
  program
    .command('proposals')
    .description('list the proposals that wait for you, or open one in the manager')
    .argument('[id]', 'the proposal to open, or with --json to print')
    .addOption(jsonOption())
    .action(proposals);
}
