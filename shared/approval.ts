import type { ToolCall } from './events.ts';

/** A tool call that waits for the user. Its input is what will run, with the real path in place of the written one. */
export interface Approval extends ToolCall {
  fromSubAgent: boolean;
}
