import type { FileEntry, SessionEntry } from '@earendil-works/pi-coding-agent';
import type { Ending, PierEvent } from '../../shared/events.ts';
import { THINKING_LEVELS, type ThinkingLevel } from '../../shared/thinking.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript, type Transcript } from '../../shared/transcript.ts';
import { remarksOn } from '../companion/remarks.ts';
import { CHOICE_ENTRY, type Selection } from '../failover/protocol.ts';
import { storedEffect } from './effects.ts';
import { endingAfter, summarized, translateMessage } from './translate.ts';

/** Nothing for an entry that is JSON but not in the shape of pi's. */
export function eventsOfEntry(entry: FileEntry): PierEvent[] {
  try {
    switch (entry.type) {
      case 'message':
        return translateMessage(entry.message);
      case 'custom_message':
        return translateMessage({ ...entry, role: 'custom', timestamp: 0 });
      case 'custom':
        return [storedEffect(entry) ?? []].flat();
      case 'compaction':
        return [summarized(entry)];
      case 'branch_summary':
        return entry.summary ? [{ type: 'summarized', title: 'Summary of another branch', text: entry.summary }] : [];
      default:
        return [];
    }
  } catch {
    return [];
  }
}

/** Whether a prompt that follows this entry steers its turn, rather than starting another. */
export function continuesTurn(entry: SessionEntry): boolean {
  return entry.type === 'message' && entry.message?.role === 'toolResult';
}

/** The transcript that these entries gave when they were live, with the model and thinking level last in force. */
export function replay(entries: SessionEntry[]): Transcript {
  const events: PierEvent[] = [];
  let model = '';
  let thinking: ThinkingLevel | undefined;
  let ending: Ending | undefined;
  let isMidTurn = false;
  const settle = (): void => {
    if (ending) events.push({ type: 'settled', ...ending, unanswered: [] });
    ending = undefined;
  };
  const think = (level: unknown): void => {
    thinking = THINKING_LEVELS.find((known) => known === level) ?? thinking;
  };
  /** pi records a fallback as if the user had chosen it. */
  const keep = (chosen: Partial<Selection> | undefined): void => {
    if (typeof chosen?.model === 'string') model = chosen.model;
    think(chosen?.thinking);
  };

  for (const entry of entries) {
    if (entry.type === 'custom' && entry.customType === CHOICE_ENTRY) keep(entry.data as Selection);
    if (entry.type === 'model_change') model = `${entry.provider}/${entry.modelId}`;
    if (entry.type === 'thinking_level_change') think(entry.thinkingLevel);
    const translated = eventsOfEntry(entry);
    if (entry.type === 'message' && translated.length > 0) {
      const { message } = entry;
      if (message.role === 'bashExecution' || (message.role === 'user' && !isMidTurn)) settle();
      // A turn whose last line is not a final reply was cut off.
      if (message.role === 'user' || message.role === 'toolResult') ending = { status: 'aborted' };
      if (message.role === 'assistant') {
        ending = message.stopReason === 'toolUse' ? { status: 'aborted' } : endingAfter(message);
        model = `${message.provider}/${message.model}`;
        think(message.thinkingLevel);
        keep(remarksOn(message).chosen);
      }
      isMidTurn = continuesTurn(entry);
    }
    events.push(...translated);
  }
  settle();
  return reduceTranscript({ ...EMPTY_TRANSCRIPT, model, thinking }, events);
}
