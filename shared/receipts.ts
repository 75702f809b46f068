import type { Problem } from './problem.ts';
import { headline } from './text.ts';
import { revealHidden } from './tool-text.ts';

/** Evidence that something was done, which comes from a tool's result and never from the model's words. */
export interface Receipt {
  tool: string;
  text: string;
  /** All that the tool answered, where `text` is only its `receipt` field. */
  output?: string;
  /** Set if it is the outcome of a proposal. */
  proposal?: string;
}

/** `unknown`: the call was sent, and no answer says whether it took effect. */
export type ProposalState = 'waiting' | 'applying' | 'applied' | 'rejected' | 'failed' | 'unknown';

export interface ProposalView {
  id: string;
  profile: string;
  /** The one that made it. A pi in a terminal has none. */
  conversation?: string;
  tool: string;
  input: Record<string, unknown>;
  /** As the backend resolved it. */
  target: string;
  summary?: string;
  plan?: unknown;
  /** Where applying it is sent. */
  url: string;
  at: number;
  /** Of all that applying it sends. A decision names it, so that it holds only for what was shown. */
  digest: string;
  state: ProposalState;
  receipt?: Receipt;
  problem?: Problem;
}

/** The rest of what applying it sends, by label. */
export function proposalDetails({ plan, input, url }: ProposalView): [label: string, text: string][] {
  const planned: [string, string][] = plan === undefined ? [] : [['Plan', JSON.stringify(plan)]];
  return [...planned, ['Asked for', JSON.stringify(input)], ['Sent to', url]];
}

export function receiptLine({ tool, text }: Receipt): string {
  return revealHidden(headline(text, 200) || tool);
}

export const PROPOSAL_PREFIX = 'propose_';

export function isProposalTool(name: string): boolean {
  return name.startsWith(PROPOSAL_PREFIX);
}
