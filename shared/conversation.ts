import type { Ending, PierEvent, Usage } from './events.ts';
import type { PermissionMode } from './permissions.ts';
import type { Receipt } from './receipts.ts';
import type { ThinkingLevel } from './thinking.ts';
import type { Transcript } from './transcript.ts';

/** All that a new conversation needs besides its prompt. */
export interface Target {
  profile: string;
  model: string;
  thinking?: ThinkingLevel;
  cwd: string;
  permissions: PermissionMode;
}

/** What a conversation can change as it goes. */
export type Choices = Partial<Pick<Target, 'model' | 'thinking' | 'permissions'>>;

/** One draft, whichever conversation the quick prompt shows, so that typed text is never out of sight. */
export const QUICK_BOX = 'quick';

export interface ConversationSummary {
  id: string;
  profile: string;
  cwd: string;
  title: string;
  /** Milliseconds since the epoch. */
  updatedAt: number;
  state: 'idle' | 'working' | 'needs-you' | 'unread';
  isPinned?: boolean;
  /** A session of the user's own pi, which Pier reads and never writes. */
  isFromTerminal?: boolean;
}

export interface ConversationSnapshot {
  id: string;
  profile: string;
  cwd: string;
  transcript: Transcript;
}

/** A follower gets one snapshot and then every later event, in order. */
export type ConversationUpdate = { snapshot: ConversationSnapshot } | { events: PierEvent[] };

export interface TurnResult extends Ending {
  /** `null` if it ended before a conversation was started. */
  conversation: string | null;
  /** The turn's last reply. */
  text: string;
  /** The one that gave it, which may be a fallback. */
  model?: string;
  usage: Usage;
  receipts?: Receipt[];
  /** The ids of those that it made. */
  proposals?: string[];
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cost: a.cost + b.cost,
  };
}
