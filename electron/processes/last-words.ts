import { stripVTControlCharacters } from 'node:util';

const KEPT_LENGTH = 2000;

/** The end of what a child has said, to explain its death. A flood takes no more memory than a remark. */
export class LastWords {
  #heard = '';

  hear(text: string): void {
    this.#heard += text;
    // Not at every line, since each cut copies what is kept.
    if (this.#heard.length > 2 * KEPT_LENGTH) this.#heard = this.#heard.slice(-KEPT_LENGTH);
  }

  get text(): string {
    return stripVTControlCharacters(this.#heard.slice(-KEPT_LENGTH)).trim();
  }
}
