import type { PierEvent } from '../../shared/events.ts';
import type { Question, QuestionAnswer } from '../../shared/extension-ui.ts';
import { MAX_TIMER_MS } from '../platform/async.ts';

/** The dialogs of one conversation's extensions that wait for the user. */
export class Questions {
  readonly #emit: (event: PierEvent) => void;
  readonly #waiting = new Map<string, (answer: QuestionAnswer) => void>();

  constructor(emit: (event: PierEvent) => void) {
    this.#emit = emit;
  }

  ask(question: Question): Promise<QuestionAnswer> {
    const { id, until } = question;
    return new Promise((resolve) => {
      // pi gives up without a word.
      const timer = until && setTimeout(() => this.answer(id, undefined), Math.min(until - Date.now(), MAX_TIMER_MS));
      this.#waiting.set(id, (answer) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        this.#emit({ type: 'question_closed', id });
        resolve(answer);
      });
      this.#emit({ type: 'question_asked', question });
    });
  }

  answer(id: string, answer: QuestionAnswer): void {
    this.#waiting.get(id)?.(answer);
  }

  cancel(): void {
    for (const close of [...this.#waiting.values()]) close(undefined);
  }
}
