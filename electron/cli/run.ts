import { NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { describeProblem, problemOf } from '../../shared/problem.ts';
import type { ProposalView } from '../../shared/receipts.ts';
import { ReplySentences } from '../../shared/sentences.ts';
import { connect } from './connect.ts';
import { folderArgument } from './folder-argument.ts';
import { hasTerminal, readPrompt } from './input.ts';
import { exitCodeFor, note, noteProblem, printJson } from './output.ts';
import { withReviews } from './review.ts';
import { TerminalApprovals } from './terminal-approvals.ts';
import { settleProposals } from './terminal-proposals.ts';
import { TurnPrinter } from './turn-printer.ts';

export interface RunOptions {
  profile?: string;
  model?: string;
  cwd?: string;
  permissions?: PermissionMode;
  conversation?: string;
  timeout?: number;
  json?: boolean;
  stream?: boolean;
}

type Outcome = Omit<TurnResult, 'proposals'> & { proposals?: ProposalView[] };

async function runTurn(words: string[], { json, stream, cwd, ...options }: RunOptions): Promise<Outcome> {
  const [prompt, client] = await Promise.all([readPrompt(words), connect()]);
  const printer = new TurnPrinter(!json);
  const sentences = stream ? new ReplySentences() : undefined;
  const approvals = new TerminalApprovals(client);
  const interrupter = new AbortController();
  process.once('SIGINT', () => interrupter.abort());

  const result = await withReviews(client, () =>
    client.call(
      'turns.run',
      {
        ...options,
        prompt,
        cwd: cwd && folderArgument(cwd),
        callerCwd: process.cwd(),
        canApprove: hasTerminal(),
      },
      {
        signal: interrupter.signal,
        onUpdate({ conversation, events }) {
          for (const event of events) {
            if (stream) printJson({ ...event, conversation });
            else printer.show(event);
            for (const text of sentences?.take(event) ?? []) printJson({ type: 'sentence', text, conversation });
            approvals.handle(conversation, event);
          }
        },
      },
    ),
  );

  const proposals = await settleProposals(client, result.proposals ?? [], result.status !== 'aborted');
  const applied = proposals.flatMap(({ receipt }) => receipt ?? []);
  for (const receipt of applied) {
    if (stream) printJson({ type: 'receipt', ...receipt, conversation: result.conversation });
    else printer.showReceipt(receipt);
  }
  return { ...result, receipts: [...(result.receipts ?? []), ...applied], proposals };
}

export async function run(words: string[], options: RunOptions): Promise<void> {
  const outcome = await runTurn(words, options).catch((error): Outcome => {
    const failure = { status: 'failed', problem: problemOf(error) } as const;
    if (options.stream) printJson({ type: 'settled', ...failure, unanswered: [], conversation: null });
    return { ...failure, text: '', conversation: options.conversation ?? null, usage: NO_USAGE };
  });

  const { status, text, model, conversation, usage, problem, receipts = [], proposals } = outcome;
  if (problem) noteProblem(problem);
  else if (status === 'aborted') note('pier: The turn was stopped.');
  if (options.json) {
    printJson({
      status,
      text,
      model,
      conversation,
      usage,
      receipts,
      proposals: proposals?.length ? proposals : undefined,
      error: problem && describeProblem(problem),
      errorCode: problem?.code,
    });
  }
  process.exitCode = status === 'completed' ? 0 : exitCodeFor(problem);
}
