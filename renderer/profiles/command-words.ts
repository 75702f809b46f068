import { parse } from 'shell-quote';
import { mistakeIn } from '../ui/typed-text.ts';

/** Quoted text, an escaped quote or space, or any other backslash. */
const QUOTING = /'[^']*'|"(?:\\"|[^"])*"|\\['" ]?/g;

/** A backslash escapes only a quote or a space. Any other is doubled to survive, as in a Windows path or a pattern. */
function keepBackslashes(line: string): string {
  return line.replace(QUOTING, (part) => {
    if (part.startsWith('"')) return part.replace(/\\(?!"(?!$))/g, '\\\\');
    return part === '\\' ? '\\\\' : part;
  });
}

/** A line's words, as a shell would split them. No shell runs it, so what only a shell could do is refused. */
export function splitWords(line: string, field: string): string[] {
  const words = parse(keepBackslashes(line), (name) => `$${name}`).map((word) =>
    typeof word === 'object' && 'pattern' in word ? word.pattern : word,
  );
  if (words.every((word) => typeof word === 'string')) return words;
  const message = 'No shell runs this, so it cannot use |, &, ;, <, >, # or brackets.';
  throw mistakeIn(field, message, 'Put such a word in quotes.');
}
