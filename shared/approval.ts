import type { ToolCall } from './events.ts';

/** What a write or an edit would do to its file as it is now. */
export interface Preview {
  /** A unified diff, empty if nothing would change. */
  patch: string;
  /** What the diff does not tell. */
  remark?: string;
}

/** A tool call that waits for the user. Its input is what will run, with the real path in place of the written one. */
export interface Approval extends ToolCall {
  fromSubAgent: boolean;
  preview?: Preview;
  /** Sets of rules, any one of which would let the call pass. The narrowest comes first. */
  offers: string[][];
  /** Whether it can be allowed for the conversation: by an offer, or with none as this very call. */
  canRepeat: boolean;
  /** The profile that an offer can be saved in. */
  savesIn?: string;
  /** Why rules of the profile have no effect. */
  mistakes: string[];
}

export interface Answer {
  allow: boolean;
  /** With `allow`, how far it reaches beyond this call. */
  keep?: 'conversation' | 'profile';
  /** Which of the offers to keep. */
  offer?: number;
  /** With a refusal, for the model to read. */
  reason?: string;
}
