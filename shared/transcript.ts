import type { Approval } from './approval.ts';
import { addUsage, NO_USAGE } from './conversation.ts';
import type { Ending, Notice, PierEvent, Retry, ToolCall, ToolResult, Usage } from './events.ts';
import type { Display, Question } from './extension-ui.ts';
import type { PermissionMode } from './permissions.ts';
import type { Image, Prompt, QueuedPrompt } from './prompt.ts';
import type { Receipt } from './receipts.ts';
import type { ThinkingLevel } from './thinking.ts';
import { closeTurn, takeOpenReply, updateTool } from './transcript-items.ts';
import { tokensOf } from './usage.ts';

export interface UserItem {
  kind: 'user';
  text: string;
  images?: Image[];
  /** pi's time stamp on the message, by which it is found in the file. */
  at: number;
}

export interface ReplyItem {
  kind: 'reply';
  text: string;
  thinking: string;
  state: 'streaming' | 'done' | 'failed';
  at?: number;
}

export interface ToolItem extends ToolCall, Omit<ToolResult, 'failed'> {
  kind: 'tool';
  state: 'running' | 'done' | 'failed';
  /** How it ended, while pi holds its result back for an earlier call's. */
  ended?: 'done' | 'failed';
}

/** What a turn has used so far. */
export interface Tally {
  /** The time of its first prompt. */
  key?: number;
  usage: Usage;
  model?: string;
}

export interface EndingItem extends Ending, Tally {
  kind: 'ending';
  /** The paths that its `edit` and `write` calls changed. */
  edited: string[];
}

export type Item =
  | UserItem
  | ReplyItem
  | ToolItem
  | ({ kind: 'notice' } & Notice)
  | { kind: 'aside'; title: string; text: string; isFolded: boolean }
  | ({ kind: 'receipt' } & Receipt)
  | { kind: 'proposal'; id: string; target: string }
  | EndingItem;

/** A place in a session file, and the entry with which the branch goes on before it. */
export interface Cursor {
  offset: number;
  entry?: string;
}

/** Whole turns. */
export interface Page {
  items: Item[];
  /** Set if there are turns before these. */
  earlier?: Cursor;
}

export interface Transcript extends Page {
  model: string;
  /** Unset while pi's own default applies. */
  thinking?: ThinkingLevel;
  permissions: PermissionMode;
  /** How often its file has been read anew. */
  restorations: number;
  running: boolean;
  /** The prompt that is on its way to pi. */
  sending?: string;
  tally?: Tally;
  /** The size of the last request and its reply. Unknown after a summary. */
  contextTokens?: number;
  retry?: Retry;
  isCompacting?: boolean;
  isInTerminal?: boolean;
  approvals: Approval[];
  questions: Question[];
  displays: Display[];
  queue: QueuedPrompt[];
  unanswered: Prompt[];
}

export const EMPTY_TRANSCRIPT: Transcript = {
  model: '',
  permissions: 'ask',
  items: [],
  restorations: 0,
  running: false,
  approvals: [],
  questions: [],
  displays: [],
  queue: [],
  unanswered: [],
};

/** Pure. It takes a batch so that the list is copied once for many events; items that did not change are shared. */
export function reduceTranscript(transcript: Transcript, events: PierEvent[]): Transcript {
  const draft = { ...transcript, items: transcript.items.slice() };
  for (const event of events) {
    applyToItems(draft, event);
    applyToState(draft, event);
  }
  return draft;
}

export function lastReplyText(items: Item[]): string {
  return items.findLast((item): item is ReplyItem => item.kind === 'reply' && item.text !== '')?.text ?? '';
}

/** The items of the turn that has just ended. */
export function lastTurn(items: Item[]): Item[] {
  const end = items.findLastIndex(({ kind }) => kind === 'ending');
  return items.slice(items.findLastIndex(({ kind }, index) => kind === 'ending' && index < end) + 1);
}

function applyToItems(draft: Transcript, event: PierEvent): void {
  const { items } = draft;
  switch (event.type) {
    case 'user':
      items.push({ kind: 'user', text: event.text, images: event.images, at: event.at });
      break;
    case 'text':
    case 'thinking': {
      const reply = takeOpenReply(items) ?? { kind: 'reply', text: '', thinking: '', state: 'streaming' };
      items.push({ ...reply, [event.type]: reply[event.type] + event.delta });
      break;
    }
    case 'reply': {
      const { text, thinking, failed, at } = event;
      takeOpenReply(items);
      if (text || thinking) items.push({ kind: 'reply', text, thinking, at, state: failed ? 'failed' : 'done' });
      break;
    }
    case 'retry':
      takeOpenReply(items);
      break;
    case 'tool_started': {
      const { type, ...call } = event;
      items.push({ kind: 'tool', ...call, output: '', state: 'running' });
      break;
    }
    case 'tool_output':
      updateTool(items, event.id, { output: event.output, ended: event.ended });
      break;
    case 'tool_finished': {
      const { type, failed, ...result } = event;
      updateTool(items, event.id, { ...result, ended: undefined, state: failed ? 'failed' : 'done' });
      break;
    }
    case 'receipt': {
      const { type, ...receipt } = event;
      items.push({ kind: 'receipt', ...receipt });
      break;
    }
    case 'proposal':
      items.push({ kind: 'proposal', id: event.id, target: event.target });
      break;
    case 'notice':
      items.push({ kind: 'notice', text: event.text, level: event.level });
      break;
    case 'aside':
      items.push({ kind: 'aside', title: event.title, text: event.text, isFolded: false });
      break;
    case 'summarized':
      items.push({ kind: 'aside', title: event.title, text: event.text, isFolded: true });
      break;
    case 'retracted':
      items.splice(items.findLastIndex((item) => item.kind === 'user'));
      break;
    case 'restored':
      Object.assign(draft, { items: event.items.slice(), earlier: event.earlier, contextTokens: event.contextTokens });
      draft.restorations++;
      break;
    case 'settled':
      closeTurn(items, { status: event.status, problem: event.problem }, draft.tally);
      break;
  }
}

function applyToState(draft: Transcript, event: PierEvent): void {
  switch (event.type) {
    case 'configured':
      Object.assign(draft, { model: event.model, thinking: event.thinking, permissions: event.permissions });
      break;
    case 'turn_started':
      Object.assign(draft, { running: true, sending: event.prompt });
      break;
    case 'user':
      draft.sending = undefined;
      draft.tally ??= { key: event.at, usage: NO_USAGE };
      break;
    case 'text':
    case 'thinking':
      draft.retry = undefined;
      break;
    case 'reply': {
      const { usage, model } = event;
      draft.retry = undefined;
      draft.tally = { ...draft.tally, model, usage: addUsage(draft.tally?.usage ?? NO_USAGE, usage) };
      draft.contextTokens = tokensOf(usage) || draft.contextTokens;
      break;
    }
    case 'retry': {
      const { type, ...retry } = event;
      draft.retry = retry;
      break;
    }
    case 'compacting':
      draft.isCompacting = event.isOn;
      break;
    case 'summarized':
      draft.contextTokens = undefined;
      break;
    case 'approval_requested':
      draft.approvals = [...draft.approvals, event.approval];
      break;
    case 'approval_closed':
      draft.approvals = draft.approvals.filter(({ id }) => id !== event.id);
      break;
    case 'question_asked':
      draft.questions = [...draft.questions, event.question];
      break;
    case 'question_closed':
      draft.questions = draft.questions.filter(({ id }) => id !== event.id);
      break;
    case 'display':
      draft.displays = withDisplay(draft.displays, event.display);
      break;
    case 'displays_cleared':
      draft.displays = [];
      break;
    case 'queue':
      draft.queue = event.prompts;
      break;
    case 'suggested':
      draft.unanswered = [...draft.unanswered, event.prompt];
      break;
    case 'unanswered_taken':
      draft.unanswered = [];
      break;
    case 'in_terminal':
      draft.isInTerminal = event.isOn;
      break;
    case 'settled':
      draft.unanswered = [...draft.unanswered, ...event.unanswered];
      Object.assign(draft, { running: false, sending: undefined, tally: undefined, retry: undefined });
      draft.isCompacting = undefined;
      break;
  }
}

/** One that changes keeps its position. */
function withDisplay(displays: Display[], display: Display): Display[] {
  const index = displays.findIndex(({ key }) => key === display.key);
  return displays.toSpliced(index === -1 ? displays.length : index, 1, ...(display.text ? [display] : []));
}
