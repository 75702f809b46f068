import type { Approval } from './approval.ts';
import type { Display, Question } from './extension-ui.ts';
import type { PermissionMode } from './permissions.ts';
import type { Problem } from './problem.ts';
import type { Image, Prompt, QueuedPrompt } from './prompt.ts';
import type { Receipt } from './receipts.ts';
import type { ThinkingLevel } from './thinking.ts';
import type { Page } from './transcript.ts';

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In US dollars, at the prices in the gateway's file. */
  cost: number;
}

export interface ToolCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** Set for a command that the user ran with `!`, or with `!!` to keep it from the model. */
  byUser?: 'shared' | 'private';
}

export interface ToolResult {
  output: string;
  failed: boolean;
  /** What an edit did, as a unified diff. */
  patch?: string;
  images?: Image[];
  durationMs?: number;
}

export interface Notice {
  text: string;
  level?: 'warning' | 'error' | 'needs-terminal' | 'needs-reconnect';
}

export interface Reply {
  text: string;
  thinking: string;
  model: string;
  usage: Usage;
  /** The request failed, so a retry replaces this reply. */
  failed: boolean;
  at: number;
}

export interface Retry {
  attempt: number;
  maxAttempts: number;
  reason: string;
  /** When pi tries again, in milliseconds since the epoch. */
  at: number;
}

export interface Ending {
  status: 'completed' | 'failed' | 'aborted' | 'timed_out';
  problem?: Problem;
}

/** What a call has brought about. A proposal's state is kept apart from the conversation, under its id. */
export type Effect = ({ type: 'receipt' } & Receipt) | { type: 'proposal'; id: string; target: string };

/** All that happens in a conversation. pi's records, live or from its session file, are translated into these once. */
export type PierEvent =
  | { type: 'configured'; model: string; thinking?: ThinkingLevel; permissions: PermissionMode }
  | { type: 'turn_started'; prompt?: string }
  | { type: 'user'; text: string; images?: Image[]; at: number }
  | { type: 'text'; delta: string }
  | { type: 'thinking'; delta: string }
  | ({ type: 'reply' } & Reply)
  | ({ type: 'retry' } & Retry)
  | ({ type: 'tool_started' } & ToolCall)
  | { type: 'tool_output'; id: string; output: string; ended?: 'done' | 'failed' }
  | ({ type: 'tool_finished'; id: string } & ToolResult)
  | Effect
  | { type: 'approval_requested'; approval: Approval }
  | { type: 'approval_closed'; id: string }
  | { type: 'question_asked'; question: Question }
  | { type: 'question_closed'; id: string }
  | { type: 'display'; display: Display }
  | { type: 'displays_cleared' }
  /** Text that an extension puts in the prompt box. */
  | { type: 'suggested'; prompt: Prompt }
  | { type: 'queue'; prompts: QueuedPrompt[] }
  | ({ type: 'notice' } & Notice)
  /** An extension's message, which the model reads too. */
  | { type: 'aside'; title: string; text: string }
  | { type: 'compacting'; isOn: boolean }
  | { type: 'summarized'; title: string; text: string }
  | { type: 'in_terminal'; isOn: boolean }
  /** What was spent outside any reply, on summarizing. */
  | { type: 'usage'; usage: Usage }
  /** `unanswered` holds the prompts that got no answer, for a prompt box to take back. */
  | ({ type: 'settled'; unanswered: Prompt[] } & Ending)
  | { type: 'unanswered_taken' }
  /** The file has changed, and is shown anew. */
  | ({ type: 'restored'; contextTokens?: number } & Page)
  /** The last prompt, which got no answer, has made way for the next. */
  | { type: 'retracted' };
