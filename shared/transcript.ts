import type { Approval } from './approval.ts';
import type { Ending, PierEvent, Retry, ToolCall } from './events.ts';
import type { PermissionMode } from './permissions.ts';

export interface ReplyItem {
  kind: 'reply';
  text: string;
  thinking: string;
  state: 'streaming' | 'done' | 'failed';
}

export interface ToolItem extends ToolCall {
  kind: 'tool';
  output: string;
  state: 'running' | 'done' | 'failed';
}

export type Item =
  | { kind: 'user'; text: string }
  | ReplyItem
  | ToolItem
  | { kind: 'notice'; text: string }
  | ({ kind: 'ending' } & Ending);

export interface Transcript {
  model: string;
  permissions: PermissionMode;
  items: Item[];
  running: boolean;
  /** The prompt that is on its way to pi. */
  sending?: string;
  retry?: Retry;
  approvals: Approval[];
  queue: string[];
  unanswered: string[];
}

export const EMPTY_TRANSCRIPT: Transcript = {
  model: '',
  permissions: 'ask',
  items: [],
  running: false,
  approvals: [],
  queue: [],
  unanswered: [],
};

/** Pure. It takes a batch so that the list is copied once for many events; items that did not change are shared. */
export function reduceTranscript(transcript: Transcript, events: PierEvent[]): Transcript {
  const draft = { ...transcript, items: transcript.items.slice() };
  for (const event of events) apply(draft, event);
  return draft;
}

export function lastReplyText(items: Item[]): string {
  return items.findLast((item): item is ReplyItem => item.kind === 'reply' && item.text !== '')?.text ?? '';
}

function apply(draft: Transcript, event: PierEvent): void {
  const { items } = draft;
  switch (event.type) {
    case 'configured':
      draft.model = event.model;
      draft.permissions = event.permissions;
      break;
    case 'turn_started':
      draft.running = true;
      draft.sending = event.prompt;
      break;
    case 'user':
      draft.sending = undefined;
      items.push({ kind: 'user', text: event.text });
      break;
    case 'text':
    case 'thinking': {
      const reply = takeOpenReply(items) ?? { kind: 'reply', text: '', thinking: '', state: 'streaming' };
      items.push({ ...reply, [event.type]: reply[event.type] + event.delta });
      draft.retry = undefined;
      break;
    }
    case 'reply':
      takeOpenReply(items);
      if (event.text || event.thinking) {
        items.push({
          kind: 'reply',
          text: event.text,
          thinking: event.thinking,
          state: event.failed ? 'failed' : 'done',
        });
      }
      draft.retry = undefined;
      break;
    case 'retry':
      takeOpenReply(items);
      draft.retry = { attempt: event.attempt, maxAttempts: event.maxAttempts, reason: event.reason };
      break;
    case 'tool_started':
      items.push({ kind: 'tool', id: event.id, tool: event.tool, input: event.input, output: '', state: 'running' });
      break;
    case 'tool_output':
      updateTool(items, event.id, { output: event.output });
      break;
    case 'tool_finished':
      updateTool(items, event.id, { output: event.output, state: event.failed ? 'failed' : 'done' });
      break;
    case 'approval_requested':
      draft.approvals = [...draft.approvals, event.approval];
      break;
    case 'approval_closed':
      draft.approvals = draft.approvals.filter((approval) => approval.id !== event.id);
      break;
    case 'queue':
      draft.queue = event.prompts;
      break;
    case 'notice':
      items.push({ kind: 'notice', text: event.text });
      break;
    case 'unanswered_taken':
      draft.unanswered = [];
      break;
    case 'restored':
      items.splice(0, items.length, ...event.items);
      break;
    case 'retracted':
      items.splice(items.findLastIndex((item) => item.kind === 'user'));
      break;
    case 'settled':
      closeUnfinished(items);
      if (event.status !== 'completed') items.push({ kind: 'ending', status: event.status, problem: event.problem });
      draft.unanswered = [...draft.unanswered, ...event.unanswered];
      draft.running = false;
      draft.sending = undefined;
      draft.retry = undefined;
      break;
  }
}

/** Removes the reply that is streaming and returns it. A failed attempt is removed too, but is not continued. */
function takeOpenReply(items: Item[]): ReplyItem | undefined {
  const index = items.findLastIndex((item) => item.kind !== 'notice');
  const last = items[index];
  if (last?.kind !== 'reply' || last.state === 'done') return undefined;
  items.splice(index, 1);
  return last.state === 'streaming' ? last : undefined;
}

/** Results come in the order of the calls, and some gateways give every call one id, so the first that is open is meant. */
function updateTool(items: Item[], id: string, change: Partial<ToolItem>): void {
  const from =
    items.findLastIndex((item) => item.kind !== 'notice' && (item.kind !== 'tool' || item.state !== 'running')) + 1;
  const offset = items.slice(from).findIndex((item) => item.kind === 'tool' && item.id === id);
  if (offset !== -1) items[from + offset] = { ...(items[from + offset] as ToolItem), ...change };
}

/** A crash leaves replies and tools of the last turn with no closing event. */
function closeUnfinished(items: Item[]): void {
  for (let index = items.findLastIndex((item) => item.kind === 'user') + 1; index < items.length; index++) {
    const item = items[index];
    if (item && 'state' in item && item.state !== 'done') items[index] = { ...item, state: 'failed' };
  }
}
