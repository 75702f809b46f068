import type { Client } from '../../shared/client.ts';
import { problemOf } from '../../shared/problem.ts';
import { type ProposalView, proposalDetails } from '../../shared/receipts.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { hasTerminal } from './input.ts';
import { note, noteProblem } from './output.ts';
import { readAnswer } from './read-line.ts';

async function ask(client: Client, proposal: ProposalView): Promise<ProposalView> {
  const { id, digest, tool, target, summary } = proposal;
  const details = proposalDetails(proposal).map(([label, text]) => `${label}: ${text}`);
  const lines = [target, ...(summary ? [summary] : []), ...details].join('\n').replace(/^/gm, '  ');
  note(`\npi proposes (${tool}):\n${revealHidden(lines)}`);
  const typed = await readAnswer('Apply? [y]es, [n]o, or Enter for later: ');
  const [isAnswer, yes] = /^(?:(y|yes)|n|no)$/i.exec(typed) ?? [];
  if (!isAnswer) return client.call('proposals.read', { id });
  return client.call('proposals.decide', { id, digest, apply: Boolean(yes) });
}

/** A turn's proposals as they stand once the user has been asked about each, if there is a terminal to ask at. */
export async function settleProposals(client: Client, ids: string[], mayAsk: boolean): Promise<ProposalView[]> {
  const settled: ProposalView[] = [];
  for (const id of ids) {
    let proposal: ProposalView | undefined;
    try {
      proposal = await client.call('proposals.read', { id });
      if (proposal.state === 'waiting' && mayAsk && hasTerminal()) proposal = await ask(client, proposal);
    } catch (error) {
      noteProblem(problemOf(error));
    }
    if (!proposal) continue;
    if (proposal.problem) noteProblem(proposal.problem);
    if (proposal.state === 'waiting')
      note(`pier: A proposal waits in the manager: ${revealHidden(proposal.target)}\n  pier proposals ${id}`);
    settled.push(proposal);
  }
  return settled;
}
