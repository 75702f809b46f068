import type { PierEvent } from './events.ts';
import { SentenceCutter } from './sentence-cutter.ts';

/** While a line has only these, it may yet turn out to be a list item, a heading, a quotation or a fence. */
const MARKER = /[\s>#*+\-\d.)[\]xX`~]/;
const LEAD = /^(?:\s|>|[-*+]\s|#{1,6}\s|\d{1,3}[.)]\s|\[[ xX]\]\s)*/;
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})\s*([\w+#-]{0,20})/;
const MAX_HELD = 200;

const LANGUAGES = new Map(
  Object.entries({
    js: 'JavaScript',
    jsx: 'JavaScript',
    ts: 'TypeScript',
    tsx: 'TypeScript',
    py: 'Python',
    rb: 'Ruby',
    rs: 'Rust',
    sh: 'shell',
    md: 'Markdown',
    yml: 'YAML',
    cpp: 'C++',
  }),
);

/**
 * Turns Markdown that arrives in chunks into sentences to be said. Each decision is made at one character, from a
 * bounded stretch before it, so the chunks' edges cannot matter and the time is linear.
 */
export class SentenceStreamer {
  readonly #ready: string[] = [];
  readonly #cutter = new SentenceCutter((sentence) => this.#ready.push(sentence));
  /** The start of a line whose kind is not yet known. Unset once it is known to be prose. */
  #held: string | undefined = '';
  /** What opened the code block that the text is in. */
  #fence = '';
  /** The first half of a character that a chunk's edge has split. */
  #half = '';

  push(chunk: string): string[] {
    const text = this.#half + chunk;
    this.#half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
    for (const char of this.#half ? text.slice(0, -1) : text) {
      if (char === '\n') this.#endLine();
      else this.#add(char);
    }
    return this.#ready.splice(0);
  }

  end(): string[] {
    this.#endLine();
    return this.#ready.splice(0);
  }

  #add(char: string): void {
    if (this.#held === undefined) this.#cutter.add(char);
    else if (this.#fence) this.#held += this.#held.length < MAX_HELD ? char : '';
    else {
      this.#held += char;
      const isUndecided = MARKER.test(char) || FENCE.test(this.#held.replace(LEAD, ''));
      if (!isUndecided || this.#held.length > MAX_HELD) this.#release();
    }
  }

  #release(): void {
    for (const char of this.#held?.replace(LEAD, '') ?? '') this.#cutter.add(char);
    this.#held = undefined;
  }

  #endLine(): void {
    const line = this.#held ?? '';
    const [, fence, language = ''] = FENCE.exec(line.replace(LEAD, '')) ?? [];
    if (this.#fence) {
      if (fence?.startsWith(this.#fence) && line.replace(/^[\s>]*/, '').trimEnd() === fence) this.#fence = '';
    } else if (fence) {
      this.#fence = fence;
      this.#ready.push(language ? `Code block, ${LANGUAGES.get(language) ?? language}.` : 'Code block.');
    } else {
      this.#release();
      this.#cutter.endLine();
    }
    this.#held = '';
  }
}

/** Whether the reply that was streaming is not the one that counts. */
export function discardsReply(event: PierEvent): boolean {
  return event.type === 'retry' || (event.type === 'reply' && event.failed);
}

/** The sentences of a conversation's replies, from its events. */
export class ReplySentences {
  #streamer: SentenceStreamer | undefined;
  #streamed = '';

  take(event: PierEvent): string[] {
    if (event.type === 'text') return this.#push(event.delta);
    if (event.type !== 'reply' && event.type !== 'retry' && event.type !== 'settled') return [];
    const sentences = event.type === 'reply' && !event.failed ? this.#finish(event.text) : [];
    this.#streamer = undefined;
    this.#streamed = '';
    return sentences;
  }

  #push(text: string): string[] {
    this.#streamed += text;
    this.#streamer ??= new SentenceStreamer();
    return this.#streamer.push(text);
  }

  /** The whole reply supplies what no delta brought. */
  #finish(whole: string): string[] {
    const rest = whole.startsWith(this.#streamed) ? whole.slice(this.#streamed.length) : '';
    return this.#push(rest).concat(this.#streamer?.end() ?? []);
  }
}
