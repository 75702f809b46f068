import { Lexer, type Token } from 'marked';

function lex(text: string): Token[] {
  return Lexer.lex(text, { gfm: true, breaks: true });
}

/** Text that has only grown keeps its earlier blocks, up to a blank line that what follows can no longer reach across. */
export function parseBlocks(text: string, earlier: Token[]): Token[] {
  const kept = earlier.slice(0, earlier.slice(0, -2).findLastIndex(({ type }) => type === 'space') + 1);
  const start = kept.map(({ raw }) => raw).join('');
  return text.startsWith(start) ? [...kept, ...lex(text.slice(start.length))] : lex(text);
}
