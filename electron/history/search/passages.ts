import { stripVTControlCharacters } from 'node:util';
import type { Fields } from '../../../shared/fields.ts';
import { messageIn } from '../messages.ts';

const MAX_SAID = 1_000_000;
const MAX_INPUT = 20_000;
const MAX_OUTPUT = 4_000;
/** Short texts are joined up to this length, since the index's size goes by the number of passages. */
const PASSAGE_LENGTH = 8_000;

export interface Passage {
  /** A tool's input or output, which makes a worse snippet than what was said. */
  isFromTool: boolean;
  text: string;
}

/** The start and the end, where errors and totals stand. */
function capped(text: string, length: number): string {
  const kept = text.length > length ? `${text.slice(0, length / 2)}\n${text.slice(-length / 2)}` : text;
  return stripVTControlCharacters(kept)
    .replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, ' ')
    .toWellFormed();
}

function valuesIn(input: unknown, depth = 8): string[] {
  if (typeof input === 'string') return [input];
  if (typeof input !== 'object' || input === null || depth === 0) return [];
  return Object.values(input).flatMap((value) => valuesIn(value, depth - 1));
}

function joined(texts: string[], isFromTool: boolean): Passage[] {
  const passages: Passage[] = [];
  for (const text of texts.filter(Boolean)) {
    const last = passages.at(-1);
    if (last && last.text.length + text.length < PASSAGE_LENGTH) last.text += `\n${text}`;
    else passages.push({ isFromTool, text });
  }
  return passages;
}

/** What can be found of these lines. */
export function passagesOf(lines: Fields[]): Passage[] {
  const said: string[] = [];
  const used: string[] = [];
  for (const { role, text, calls, command } of lines.flatMap((line) => messageIn(line) ?? [])) {
    if (role === 'user' || role === 'assistant') said.push(capped(text, MAX_SAID));
    if (role === 'toolResult' || role === 'bashExecution')
      used.push(capped(command, MAX_INPUT), capped(text, MAX_OUTPUT));
    for (const { input } of calls) used.push(capped(valuesIn(input).join('\n'), MAX_INPUT));
  }
  return [...joined(said, false), ...joined(used, true)];
}
