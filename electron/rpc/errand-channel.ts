import { PierError } from '../../shared/problem.ts';
import { ERRAND_COMMAND, ERRAND_KEY, type ErrandMessage, type ErrandTypes } from '../companion/protocol.ts';
import { tryParseObject } from '../platform/json.ts';
import type { PiRecord } from './records.ts';

/** Asks the companion for something that only code inside pi can do, one errand at a time. */
export class ErrandChannel {
  #onMessage: ((message: ErrandMessage) => void) | undefined;

  /** Whether the record was the channel's. */
  receive(record: PiRecord): boolean {
    if (record.type !== 'extension_ui_request' || record.method !== 'setStatus') return false;
    if (record.statusKey === ERRAND_KEY) this.#onMessage?.(tryParseObject(record.statusText ?? '') as ErrandMessage);
    return record.statusKey === ERRAND_KEY;
  }

  /** `send` gives pi a prompt, and resolves with its response, which comes when the errand has ended. */
  async run<Name extends keyof ErrandTypes>(
    name: Name,
    input: ErrandTypes[Name]['input'],
    send: (prompt: string) => Promise<unknown>,
    onNews?: (news: ErrandTypes[Name]['news']) => void,
  ): Promise<ErrandTypes[Name]['result']> {
    let last: ErrandMessage = { error: 'It gave no answer.' };
    this.#onMessage = (message) => {
      if ('news' in message) onNews?.(message.news as ErrandTypes[Name]['news']);
      else last = message;
    };
    await send(`/${ERRAND_COMMAND} ${JSON.stringify({ name, input })}`);
    if ('result' in last) return last.result as ErrandTypes[Name]['result'];
    throw new PierError({ code: 'crashed', message: 'pi could not do that.', hint: 'Try again.', details: last.error });
  }
}
