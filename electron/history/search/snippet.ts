import type { Snippet } from '../../../shared/history.ts';
import { fold } from './fold.ts';

const LEAD = 24;
const LENGTH = 140;
const STRIDE = 256;

/** Where in the text the character lies that folds to this offset. */
function unfolded(text: string, offset: number): number {
  let position = 0;
  let rest = offset;
  for (const stride of [new RegExp(`.{1,${STRIDE}}`, 'gsu'), /./gsu]) {
    for (const [piece] of text.slice(position).matchAll(stride)) {
      const { length } = fold(piece);
      if (length > rest) break;
      rest -= length;
      position += piece.length;
    }
  }
  return position;
}

function marksIn(text: string, words: string[]): Snippet['marks'] {
  const folded = fold(text);
  const isMatched = new Uint8Array(folded.length);
  for (const word of words) {
    for (let at = folded.indexOf(word); at !== -1; at = folded.indexOf(word, at + 1))
      isMatched.fill(1, at, at + word.length);
  }
  const marks: Snippet['marks'] = [];
  let offset = 0;
  for (const { 0: char, index } of text.matchAll(/./gsu)) {
    const { length } = fold(char);
    const open = marks.at(-1)?.[1] === index ? marks.at(-1) : undefined;
    // An accent folds to nothing, and goes with its letter.
    const isMarked = length === 0 ? open : isMatched.subarray(offset, offset + length).includes(1);
    if (isMarked && open) open[1] += char.length;
    else if (isMarked) marks.push([index, index + char.length]);
    offset += length;
  }
  return marks;
}

/** The line on which the first of the folded words stands, or as much of it as fits. */
export function snippetOf(passage: string, words: string[]): Snippet {
  const folded = fold(passage);
  const match = unfolded(passage, words.map((word) => folded.indexOf(word)).find((at) => at !== -1) ?? 0);
  const lineStart = passage.lastIndexOf('\n', match) + 1;
  const lineEnd = `${passage}\n`.indexOf('\n', match);
  const start = Math.max(lineStart, match - LEAD);
  const end = Math.min(lineEnd, start + LENGTH);
  const lead = passage.slice(start, match);
  const text = (start > lineStart ? `…${lead.replace(/^\S*\s+/, '')}` : lead)
    .concat(passage.slice(match, end), end < lineEnd ? '…' : '')
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  return { text, marks: marksIn(text, words) };
}
