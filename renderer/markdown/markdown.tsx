import { Lexer, type Token } from 'marked';
import { memo, type ReactNode, useMemo } from 'react';
import { renderToken } from './tokens.tsx';

/** Past this a reply shows as plain text, because parsing it would hold the window up. */
const MAX_LENGTH = 200_000;

/** While a reply streams, only its last block changes, and only that one is drawn again. */
const Block = memo(
  ({ token }: { token: Token; isFinal: boolean }) => renderToken(token),
  (before, after) => before.token.raw === after.token.raw && before.isFinal === after.isFinal,
);

function parse(text: string): Token[] | undefined {
  try {
    return text.length > MAX_LENGTH ? undefined : Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return undefined; // Nested deeper than the stack.
  }
}

export function Markdown({ text, isFinal }: { text: string; isFinal: boolean }): ReactNode {
  const blocks = useMemo(() => parse(text), [text]);
  if (!blocks) return <div className="markdown whitespace-pre-wrap">{text}</div>;
  return (
    <div className="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} isFinal={isFinal} />
      ))}
    </div>
  );
}
