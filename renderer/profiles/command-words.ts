import { parse } from 'shell-quote';
import { PierError } from '../../shared/problem.ts';

/** A line's words, as a shell would split them. No shell runs it, so what only a shell could do is refused. */
export function splitWords(line: string, field: string): string[] {
  const words = parse(line, (name) => `$${name}`).map((word) =>
    typeof word === 'object' && 'pattern' in word ? word.pattern : word,
  );
  if (words.every((word) => typeof word === 'string')) return words;
  const message = 'No shell runs this, so it cannot use |, &, ;, <, >, # or brackets.';
  throw new PierError({ code: 'invalid', message, hint: 'Put such a word in quotes.', field });
}
