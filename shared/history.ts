import type { ConversationSummary } from './conversation.ts';
import type { Prompt } from './prompt.ts';
import { counted } from './text.ts';

/** How many conversations the topic holds, besides those that are pinned or in use. */
export const RECENT_CONVERSATIONS = 200;
export const MAX_FOUND = 100;
export const MAX_QUERY_LENGTH = 500;

export const EXPORT_FORMATS = ['markdown', 'html'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** One line around a match. `marks` has where each match in it starts and ends, in order and apart. */
export interface Snippet {
  text: string;
  marks: [start: number, end: number][];
}

export type Found = ConversationSummary & { snippet: Snippet };

export interface Findings {
  found: Found[];
  /** How many conversations the index has still to read. They are older than those that it has. */
  unread: number;
}

/** A message, by the id of its entry or by its role and time. */
export type MessageRef = { entry: string } | { from: 'user' | 'assistant'; at: number };

/** A prompt, or the reply that ended a turn. */
export interface TreeRow {
  entry: string;
  from: 'user' | 'assistant';
  text: string;
  /** How many times the conversation has split on the way to it. */
  depth: number;
  startsBranch: boolean;
  /** On the branch that the next prompt continues. */
  isActive: boolean;
}

export interface Continuation {
  conversation: string;
  /** The prompt that it stops short of, for the prompt box. */
  draft?: Prompt;
}

/** The snippet's text in order, with every second piece a match. */
export function splitAtMarks({ text, marks }: Snippet): string[] {
  const cuts = [0, ...marks.flat()];
  return cuts.map((start, index) => text.slice(start, cuts[index + 1]));
}

export function stillReading(unread: number): string {
  return `Reading ${counted(unread, 'more conversation')}…`;
}
