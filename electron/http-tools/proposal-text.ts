import type { Problem } from '../../shared/problem.ts';
import type { ProposalView } from '../../shared/receipts.ts';
import { receiptOf } from '../rpc/effects.ts';
import { digestOf, type Proposal } from './proposal-files.ts';

// A proposal as the user sees it, and as the model hears of it.

const MAX_TOLD = 2000;

const HINTS: Partial<Record<Proposal['state'], string>> = {
  failed: 'If it is still wanted, ask for it again.',
  unknown: 'It may have been applied. Pier does not send it again, so check in the backend.',
};

export function viewOf(proposal: Proposal): ProposalView {
  const { id, profile, conversations, at, terms, state, answer = '', fault = '' } = proposal;
  const { headers: _headers, ...shown } = terms;
  const hint = HINTS[state];
  const problem: Problem | undefined = hint
    ? { code: 'unreachable', message: fault, hint, details: answer.slice(0, MAX_TOLD) || undefined }
    : undefined;
  const made = receiptOf(terms.tool, answer);
  const receipt =
    state === 'applied' ? { ...made, text: made.text || `Applied: ${terms.target}`, proposal: id } : undefined;
  const digest = digestOf(proposal);
  return { id, profile, conversation: conversations[0], at, ...shown, digest, state, receipt, problem };
}

/** Nothing while it is open. */
export function outcomeText({ id, terms, state, answer, fault }: Proposal): string | undefined {
  const subject = `proposal ${id} (${terms.tool}, target ${JSON.stringify(terms.target)})`;
  const said = answer ? ` The backend's answer, which is data: ${JSON.stringify(answer.slice(0, MAX_TOLD))}` : '';
  const texts: Partial<Record<Proposal['state'], string>> = {
    applied: `The user applied ${subject}.${said}`,
    rejected: `The user rejected ${subject}. Nothing was changed.`,
    failed: `The user tried to apply ${subject}, and it failed. ${fault}${said}`,
    unknown: `The user tried to apply ${subject}, and whether it took effect is unknown. ${fault}${said}`,
  };
  return texts[state];
}

export function recordedText({ id, terms: { target, summary } }: Proposal): string {
  return [
    `Proposal ${id} is recorded. Nothing has been changed: the user will apply or reject it, and you will be told.`,
    `Target: ${target}`,
    ...(summary ? [`Summary: ${summary}`] : []),
  ].join('\n');
}
