import { resolve } from 'node:path';
import { NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { describeProblem, problemOf } from '../../shared/problem.ts';
import { expandTilde } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { hasTerminal, readStdin } from './input.ts';
import { note, noteProblem, printJson } from './output.ts';
import { TerminalApprovals } from './terminal-approvals.ts';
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

type Result = Omit<TurnResult, 'conversation' | 'unanswered'> & { conversation: string | null };

async function runTurn(words: string[], { json, stream, cwd, ...options }: RunOptions): Promise<TurnResult> {
  const written = words.join(' ');
  const [prompt, client] = await Promise.all([written === '-' ? readStdin() : written, connect()]);
  const printer = new TurnPrinter(!json);
  const approvals = new TerminalApprovals(client);
  const interrupter = new AbortController();
  process.once('SIGINT', () => interrupter.abort());

  return client.call(
    'turns.run',
    { ...options, prompt, cwd: cwd && resolve(expandTilde(cwd)), callerCwd: process.cwd(), canApprove: hasTerminal() },
    {
      signal: interrupter.signal,
      onUpdate({ conversation, events }) {
        for (const event of events) {
          if (stream) printJson({ ...event, conversation });
          else printer.show(event);
          approvals.handle(conversation, event);
        }
      },
    },
  );
}

export async function run(words: string[], options: RunOptions): Promise<void> {
  const { status, text, conversation, usage, problem }: Result = await runTurn(words, options).catch(
    (error): Result => {
      const failure = { status: 'failed', problem: problemOf(error) } as const;
      if (options.stream) printJson({ type: 'settled', ...failure, unanswered: [], conversation: null });
      return { ...failure, text: '', conversation: options.conversation ?? null, usage: NO_USAGE };
    },
  );

  if (problem) noteProblem(problem);
  else if (status === 'aborted') note('pier: The turn was stopped.');
  if (options.json) {
    // Receipts come from a profile's receipt tools, and no profile has any.
    printJson({
      status,
      text,
      conversation,
      usage,
      receipts: [],
      error: problem && describeProblem(problem),
      errorCode: problem?.code,
    });
  }
  process.exitCode = status === 'completed' ? 0 : 1;
}
