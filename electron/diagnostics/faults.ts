import { constants } from 'node:os';
import type { Problem } from '../../shared/problem.ts';
import { statusIn } from '../rpc/model-errors.ts';

// What pi, a gateway or a command says of a fault may repeat a conversation, so it is never taken whole.

const FRAME = /^ +at .{1,300}(?::\d+:\d+\)?|\(<anonymous>\))$/gm;
const NAME = /\b(?:[A-Z][a-z]{2,20}Error|ERR_[A-Z_]{2,50}|E[A-Z\d]{2,15}|heap out of memory)\b/g;
const MAX_CLUES = 12;

export function framesIn(text: string): string[] {
  return (text.match(FRAME) ?? []).slice(0, MAX_CLUES).map((frame) => `    ${frame.trim()}`);
}

/** An HTTP status, and the names that Node and Chromium give to errors. */
function cluesIn(text: string): string[] {
  const names = (text.match(NAME) ?? []).filter((name) => !/^E[A-Z\d]+$/.test(name) || name in constants.errno);
  const status = statusIn(text);
  return [...(status ? [`HTTP ${status}`] : []), ...new Set(names)].slice(0, MAX_CLUES);
}

/** One line, with the clues in the rest and then its stack frames. */
export function outlineFault(message: string, details = ''): string {
  // V8 quotes the text that it could not parse, and other errors put a program's output on further lines.
  const [line = '', ...rest] = message
    .replace(/(\.{3})?".*"(\.{3})? is not valid JSON/s, 'the text is not valid JSON')
    .split('\n');
  const clues = cluesIn([details, ...rest].join('\n')).filter((clue) => !line.includes(clue));
  return [clues.length > 0 ? `${line} [${clues.join(', ')}]` : line, ...framesIn(details)].join('\n');
}

/** `subject` is what failed. A refusal of input may quote it, so unless it is about the set-up only its code is kept. */
export function describeFailure(subject: string, { code, message, details, place }: Problem): string {
  const mayQuote = code === 'invalid' && !place;
  return `${subject} failed (${code})${mayQuote ? '.' : `: ${outlineFault(message, details)}`}`;
}
