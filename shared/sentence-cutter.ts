import { spokenText } from './spoken-text.ts';

const TERMINAL = /\p{Sentence_Terminal}/u;
/** These also stand inside numbers, names and addresses, so they end a sentence only before a space. */
const NEEDS_SPACE = /[.!?]/;
const CLOSER = /[\p{Pe}\p{Pf}"'*_~]/u;
/** What a capital follows without starting a sentence: a title, an initial, or letters with dots between them. */
const ABBREVIATION =
  /(?:^|[ "\p{Ps}\p{Pi}])(?:Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|vs|cf|viz|approx|incl|bzw|\p{Lu}|(?:\p{L}\.)+\p{L})\. $/u;
const BEFORE_NUMBER = /\b(?:no|nr|fig|eq|vol|ch|sec|pp?|ca|ver|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\. $/i;
/** Enough of a sentence's end to judge it by. */
const CONTEXT = 24;
/** Text with no end in sight is cut at a space past the first length, and anywhere past the second. */
const LONG = 400;
const TOO_LONG = 1000;

/** Cuts one line of prose into sentences, a character at a time. */
export class SentenceCutter {
  readonly #segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  readonly #emit: (sentence: string) => void;
  #text = '';
  /** The mark that may turn out to have ended the sentence. */
  #terminal = '';
  #isAfterSpace = false;
  #isInCode = false;
  #previous = '';

  constructor(emit: (sentence: string) => void) {
    this.#emit = emit;
  }

  add(char: string): void {
    if (/\s/.test(char)) this.#addSpace();
    else this.#addVisible(char);
    this.#previous = char;
  }

  endLine(): void {
    this.#isInCode = false;
    this.#previous = '';
    this.#cut();
  }

  #addSpace(): void {
    if (this.#isAfterSpace) return;
    this.#text += ' ';
    this.#isAfterSpace = true;
    // Only a full stop can be an abbreviation's, so only it has to wait for the next word.
    if ((this.#terminal && this.#terminal !== '.') || this.#text.length > LONG) this.#cut();
  }

  #addVisible(char: string): void {
    const isTerminal = TERMINAL.test(char);
    if (this.#terminal && (this.#isAfterSpace || !(isTerminal || CLOSER.test(char)))) {
      if (this.#endsBefore(char)) this.#cut();
      this.#terminal = '';
    }
    if (this.#text.length > TOO_LONG) this.#cut();
    if (char === '`' && this.#previous !== '`') this.#isInCode = !this.#isInCode;
    if (isTerminal && !this.#isInCode) this.#terminal = char;
    this.#text += char;
    this.#isAfterSpace = false;
  }

  #endsBefore(next: string): boolean {
    if (!this.#isAfterSpace && NEEDS_SPACE.test(this.#terminal)) return false;
    const end = this.#text.slice(-CONTEXT).replace(/[*_~]/g, '');
    if (ABBREVIATION.test(end) || (/\d/.test(next) && BEFORE_NUMBER.test(end))) return false;
    return this.#segmenter.segment(end + next).containing(end.length)?.index === end.length;
  }

  #cut(): void {
    const sentence = spokenText(this.#text);
    this.#text = this.#isInCode ? '`' : '';
    this.#terminal = '';
    if (sentence) this.#emit(sentence);
  }
}
