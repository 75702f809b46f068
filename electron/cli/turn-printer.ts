import type { PierEvent } from '../../shared/events.ts';
import { type Receipt, receiptLine } from '../../shared/receipts.ts';
import { headline } from '../../shared/text.ts';
import { describeCall } from '../../shared/tool-text.ts';
import { note, print } from './output.ts';

/** Shows a turn as text: replies on stdout, and all else on stderr. */
export class TurnPrinter {
  /** A pipe gets each reply only when it is whole, because text that a retry replaces cannot be taken back. */
  readonly #streams = process.stdout.isTTY;
  readonly #printsReplies: boolean;
  #isMidLine = false;

  constructor(printsReplies: boolean) {
    this.#printsReplies = printsReplies;
  }

  /** At a terminal its label is in reverse video, which a model cannot write: `print` spells out every escape. */
  showReceipt(receipt: Receipt): void {
    if (!this.#printsReplies) return;
    process.stdout.write(this.#streams ? '\x1b[7m ✓ Receipt \x1b[27m' : '✓ Receipt');
    print(` ${receipt.tool}: ${receiptLine(receipt)}\n`);
  }

  #print(text: string): void {
    if (!this.#printsReplies || !text) return;
    print(text);
    this.#isMidLine = !text.endsWith('\n');
  }

  show(event: PierEvent): void {
    switch (event.type) {
      case 'text':
        if (this.#streams) this.#print(event.delta);
        break;
      case 'reply':
        if (!this.#streams && !event.failed) this.#print(event.text);
        if (this.#isMidLine) this.#print('\n');
        break;
      case 'tool_started': {
        const { verb, subject } = describeCall(event);
        note(`› ${verb} ${headline(subject, 200)}`);
        break;
      }
      case 'tool_finished':
        if (event.failed) note(`  ${headline(event.output, 200)}`);
        break;
      case 'receipt':
        this.showReceipt(event);
        break;
      case 'retry':
        note(`Retrying (${event.attempt} of ${event.maxAttempts}): ${headline(event.reason, 200)}`);
        break;
      case 'compacting':
        if (event.isOn) note('pi summarizes the earlier conversation to make room.');
        break;
      case 'notice':
      case 'aside':
        if (this.#isMidLine) this.#print('\n');
        note(event.text);
        break;
    }
  }
}
