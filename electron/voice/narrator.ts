import type { PierEvent, ToolCall } from '../../shared/events.ts';
import { receiptLine } from '../../shared/receipts.ts';
import { discardsReply, ReplySentences } from '../../shared/sentences.ts';
import { inPieces, spokenText } from '../../shared/spoken-text.ts';
import { headline } from '../../shared/text.ts';
import { type Cue, MAX_UTTERANCE, TOOLS_TOPIC, type VoiceSettings } from '../../shared/voice.ts';

const DOINGS = new Map([
  ['read', 'reading'],
  ['write', 'writing'],
  ['edit', 'editing'],
  ['ls', 'listing'],
  ['grep', 'searching'],
  ['find', 'searching'],
]);

/** A few words, with a file's name at most. A command is for the eye: half of one, heard, could mislead. */
function doing({ tool, input }: ToolCall): string {
  if (tool === 'bash') return 'running a command';
  const verb = DOINGS.get(tool);
  if (!verb) return `using ${headline(tool.replace(/[_\W]+/g, ' '), 60)}`;
  const name = typeof input.path === 'string' ? input.path.split(/[\\/]/).findLast((part) => /\w/.test(part)) : '';
  return `${verb} ${headline(name || 'the folder', 60)}`;
}

function say(text: string, topic: string, isUrgent?: boolean): Cue[] {
  return inPieces(text, MAX_UTTERANCE).map((piece) => ({ type: 'say', text: piece, topic, isUrgent }));
}

/** Puts one conversation's events into words. Thinking and tools' results have none. */
export class Narrator {
  readonly #narration: () => VoiceSettings['narration'];
  readonly #sentences = new ReplySentences();
  #replies = 0;
  #hasBegunReply = false;
  /** Whether tools have been mentioned since the model last spoke. */
  #hasMentionedTools = false;

  constructor(narration: () => VoiceSettings['narration']) {
    this.#narration = narration;
  }

  cuesFor(event: PierEvent): Cue[] {
    return this.#ofReply(event).concat(this.#besideReply(event));
  }

  #ofReply(event: PierEvent): Cue[] {
    const topic = `reply ${this.#replies}`;
    const cues = this.#sentences.take(event).flatMap((sentence) => say(sentence, topic));
    if (cues.length > 0) {
      this.#hasBegunReply = true;
      this.#hasMentionedTools = false;
    }
    if (discardsReply(event) && this.#hasBegunReply)
      cues.push({ type: 'withdraw', topic }, ...say('That reply broke off.', 'turn'));
    if (event.type === 'reply' || event.type === 'retry' || event.type === 'settled') {
      this.#replies++;
      this.#hasBegunReply = false;
    }
    return cues;
  }

  #besideReply(event: PierEvent): Cue[] {
    switch (event.type) {
      case 'turn_started':
        this.#hasMentionedTools = false;
        return [];
      case 'tool_started':
        return event.byUser ? [] : this.#ofTool(event);
      case 'tool_finished':
        return event.failed && this.#narration() === 'each' ? say('That failed.', TOOLS_TOPIC) : [];
      case 'receipt':
        return say(`Receipt: ${spokenText(receiptLine(event))}`, 'receipt');
      case 'proposal':
        return say('A proposal waits for your decision.', 'proposal');
      case 'approval_requested':
        return say(`Your approval is needed for ${doing(event.approval)}.`, `waiting ${event.approval.id}`, true);
      case 'question_asked':
        return say('A question waits for your answer.', `waiting ${event.question.id}`, true);
      case 'approval_closed':
      case 'question_closed':
        return [{ type: 'withdraw', topic: `waiting ${event.id}` }];
      case 'settled':
        return event.status === 'failed' ? say('The turn failed.', 'turn') : [];
      default:
        return [];
    }
  }

  #ofTool(call: ToolCall): Cue[] {
    const narration = this.#narration();
    if (narration === 'off' || (narration === 'brief' && this.#hasMentionedTools)) return [];
    this.#hasMentionedTools = true;
    return say(narration === 'brief' ? 'Working on it.' : `Now ${doing(call)}.`, TOOLS_TOPIC);
  }
}
