// The edits that the reducer makes to its own copy of a transcript's items.
import { NO_USAGE } from './conversation.ts';
import type { Ending } from './events.ts';
import type { Item, ReplyItem, Tally, ToolItem } from './transcript.ts';

/** These can arrive at any moment, without ending what is under way. */
function isInterjection({ kind }: Item): boolean {
  return kind === 'notice' || kind === 'aside' || kind === 'receipt' || kind === 'proposal';
}

/** Removes the reply that is streaming and returns it. A failed attempt is removed too, but is not continued. */
export function takeOpenReply(items: Item[]): ReplyItem | undefined {
  const index = items.findLastIndex((item) => !isInterjection(item));
  const last = items[index];
  if (last?.kind !== 'reply' || last.state === 'done') return undefined;
  items.splice(index, 1);
  return last.state === 'streaming' ? last : undefined;
}

/** Results come in the order of the calls, and some gateways give every call one id, so the first that is open is meant. */
export function indexOfOpenTool(items: Item[], id: string): number {
  const isOpen = (item: Item): item is ToolItem => item.kind === 'tool' && item.state === 'running';
  const from = items.findLastIndex((item) => !isInterjection(item) && !isOpen(item)) + 1;
  const offset = items.slice(from).findIndex((item) => isOpen(item) && item.id === id);
  return offset === -1 ? -1 : from + offset;
}

export function updateTool(items: Item[], id: string, change: Partial<ToolItem>): void {
  const index = indexOfOpenTool(items, id);
  if (index !== -1) items[index] = { ...(items[index] as ToolItem), ...change };
}

/** With no tally, the model had no part in the turn, and only a bad end is worth a line. */
export function closeTurn(items: Item[], ending: Ending, tally: Tally | undefined): void {
  const edited = new Set<string>();
  for (let index = items.findLastIndex(({ kind }) => kind === 'ending') + 1; index < items.length; index++) {
    const item = items[index];
    if (!item || !('state' in item)) continue;
    // A crash leaves replies and tools with no closing event.
    if (item.state !== 'done') items[index] = { ...item, state: 'failed' };
    else if (item.kind === 'tool' && (item.tool === 'edit' || item.tool === 'write'))
      edited.add(String(item.input.path));
  }
  if (!tally && ending.status === 'completed') return;
  // A file does not say whether a summary was made within a turn or after it, so it always stands after.
  const end = tally ? items.findLastIndex(({ kind }) => kind !== 'aside') + 1 : items.length;
  items.splice(end, 0, { kind: 'ending', ...ending, usage: NO_USAGE, ...tally, edited: [...edited] });
}
