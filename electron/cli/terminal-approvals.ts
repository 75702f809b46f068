import type { Answer, Approval } from '../../shared/approval.ts';
import type { Client } from '../../shared/client.ts';
import type { PierEvent } from '../../shared/events.ts';
import { problemOf } from '../../shared/problem.ts';
import { describeCall, revealHidden } from '../../shared/tool-text.ts';
import { Serial } from '../platform/async.ts';
import { note, noteProblem } from './output.ts';
import { readAnswer } from './read-line.ts';

interface Choice {
  key: string;
  meaning: string;
  answer: Answer;
}

/** The answers that reach beyond this call. */
function lastingChoices({ offers, canRepeat, savesIn }: Approval): Choice[] {
  const choices = (key: string, keep: Answer['keep'], meaning: string, subjects: string[][]): Choice[] =>
    subjects.map((rules, offer) => ({
      key: offer ? `${key}${offer + 1}` : key,
      meaning: `${meaning}: ${rules.join(', ')}`,
      answer: { allow: true, keep, offer },
    }));
  const repeatable = offers.length > 0 ? offers : [['exactly this call']];
  return [
    ...(canRepeat ? choices('c', 'conversation', 'allow for this conversation', repeatable) : []),
    ...(savesIn ? choices('a', 'profile', `always allow in the profile “${savesIn}”`, offers) : []),
  ];
}

function describe(approval: Approval, choices: Choice[]): string {
  const { verb, subject } = describeCall(approval);
  const { preview, mistakes, fromSubAgent } = approval;
  const diff = preview?.patch.split('\n').slice(2) ?? [];
  const lines = [
    ...diff.map((line) => line.replace(/^[-+ ]/, '$& ')),
    preview?.remark,
    ...mistakes.map((mistake) => `${mistake}.`),
    `${fromSubAgent ? 'A sub-agent' : 'pi'} asks: ${verb} ${subject}`,
    '  y         allow once',
    ...choices.map(({ key, meaning }) => `  ${key.padEnd(9)} ${meaning}`),
    '  n REASON  refuse, and tell the model why',
  ];
  return revealHidden(`\n${lines.filter(Boolean).join('\n')}`);
}

/** Whatever is not a listed answer refuses, and is taken for the reason. */
function answerTo(typed: string, choices: Choice[]): Answer {
  if (/^y(es)?$/i.test(typed)) return { allow: true };
  const chosen = choices.find(({ key }) => key === typed.toLowerCase());
  return chosen?.answer ?? { allow: false, reason: typed.replace(/^(n|no)$|^(n|no[,:])\s+/i, '') };
}

/** Asks at the terminal, one approval at a time. A question is withdrawn if a window answers it first. */
export class TerminalApprovals {
  readonly #client: Client;
  readonly #questions = new Serial();
  readonly #open = new Map<string, AbortController>();

  constructor(client: Client) {
    this.#client = client;
  }

  handle(conversation: string, event: PierEvent): void {
    if (event.type === 'approval_closed') this.#open.get(event.id)?.abort();
    if (event.type !== 'approval_requested') return;
    const closed = new AbortController();
    this.#open.set(event.approval.id, closed);
    // If the app has gone, the turn's own call reports it.
    this.#questions.run(() => this.#ask(conversation, event.approval, closed.signal)).catch(() => {});
  }

  async #ask(conversation: string, approval: Approval, closed: AbortSignal): Promise<void> {
    if (closed.aborted) return;
    const choices = lastingChoices(approval);
    note(describe(approval, choices));
    const answer = answerTo(await readAnswer('Allow? [y/N] ', closed), choices);
    try {
      await this.#client.call('approvals.answer', { conversation, approval: approval.id, ...answer });
    } catch (error) {
      if (answer.keep !== 'profile') throw error;
      noteProblem(problemOf(error)); // The rule was not saved, and the call still waits.
      await this.#ask(conversation, approval, closed);
    }
  }
}
