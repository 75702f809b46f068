import type { Approval } from './approval.ts';
import type { PermissionMode } from './permissions.ts';
import type { Problem } from './problem.ts';
import type { Item } from './transcript.ts';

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
}

export interface Reply {
  text: string;
  thinking: string;
  model: string;
  usage: Usage;
  /** The request failed, so a retry replaces this reply. */
  failed: boolean;
}

export interface Retry {
  attempt: number;
  maxAttempts: number;
  reason: string;
}

export interface Ending {
  status: 'completed' | 'failed' | 'aborted' | 'timed_out';
  problem?: Problem;
}

/** All that happens in a conversation. pi's records, live or from its session file, are translated into these once. */
export type PierEvent =
  | { type: 'configured'; model: string; permissions: PermissionMode }
  | { type: 'turn_started'; prompt?: string }
  | { type: 'user'; text: string }
  | { type: 'text'; delta: string }
  | { type: 'thinking'; delta: string }
  | ({ type: 'reply' } & Reply)
  | ({ type: 'retry' } & Retry)
  | ({ type: 'tool_started' } & ToolCall)
  | { type: 'tool_output'; id: string; output: string }
  | { type: 'tool_finished'; id: string; output: string; failed: boolean }
  | { type: 'approval_requested'; approval: Approval }
  | { type: 'approval_closed'; id: string }
  | { type: 'queue'; prompts: string[] }
  | { type: 'notice'; text: string }
  /** What was spent outside any reply, on summarizing. */
  | { type: 'usage'; usage: Usage }
  /** `unanswered` holds the prompts that got no answer, for a prompt box to take back. */
  | ({ type: 'settled'; unanswered: string[] } & Ending)
  | { type: 'unanswered_taken' }
  | { type: 'restored'; items: Item[] }
  /** The last prompt, which got no answer, has made way for the next. */
  | { type: 'retracted' };
