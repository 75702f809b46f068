import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { PierError } from '../../shared/problem.ts';
import { readWhole } from '../platform/read-whole.ts';
import { note } from './output.ts';
import { readAnswer, readLine } from './read-line.ts';

const MAX_STDIN_BYTES = 16 * 1024 * 1024;

export function hasTerminal(): boolean {
  return isatty(0) && isatty(2);
}

function hasPipedInput(): boolean {
  const stdin = fstatSync(0);
  return stdin.isFIFO() || stdin.isFile();
}

async function readStdin(): Promise<string> {
  const bytes = await readWhole(process.stdin, MAX_STDIN_BYTES);
  if (bytes) return new TextDecoder().decode(bytes);
  throw new PierError({
    code: 'invalid',
    message: 'Standard input is over 16 MB.',
    hint: 'Put it in a file and name the file in the prompt.',
  });
}

/** A first or last word `-` stands for standard input, so that a file can come with a question about it. */
export async function readPrompt(words: string[]): Promise<string> {
  const isFirst = words[0] === '-';
  if (!isFirst && words.at(-1) !== '-') {
    if (hasPipedInput()) note('pier: Standard input is not read unless the prompt starts or ends with the word -.');
    return words.join(' ');
  }
  const parts = [(isFirst ? words.slice(1) : words.slice(0, -1)).join(' '), await readStdin()].filter(Boolean);
  return (isFirst ? parts.reverse() : parts).join('\n\n');
}

/** Piped in, or typed at a terminal without being shown. */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return readStdin();
  const secret = await readLine(question, { echo: false });
  process.stderr.write('\n');
  return secret;
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await readAnswer(`${question} [y/N] `));
}
