import { Lexer, type Token } from 'marked';

function lex(text: string): Token[] {
  return Lexer.lex(text, { gfm: true, breaks: true });
}

/** Text that has only grown keeps its earlier blocks but the last few, which what follows could still join or change. */
export function parseBlocks(text: string, earlier: Token[]): Token[] {
  const kept = earlier.slice(0, -3);
  const start = kept.map(({ raw }) => raw).join('');
  return text.startsWith(start) ? [...kept, ...lex(text.slice(start.length))] : lex(text);
}
