import type { Token } from 'marked';
import { memo, type ReactNode, useMemo, useRef } from 'react';
import { LongText } from '../conversation/long-text.tsx';
import { parseBlocks } from './blocks.ts';
import { renderToken } from './tokens.tsx';

/** Past this a reply shows as plain text, because parsing it would hold the window up. */
const MAX_LENGTH = 200_000;

/** While a reply streams, only its last block changes, and only that one is drawn again. */
const Block = memo(
  ({ token }: { token: Token; hasDefinitions: boolean }) => renderToken(token),
  (before, after) => before.token.raw === after.token.raw && before.hasDefinitions === after.hasDefinitions,
);

export function Markdown({ text, isFinal }: { text: string; isFinal: boolean }): ReactNode {
  const earlier = useRef<Token[]>([]);
  const blocks = useMemo(() => {
    try {
      if (text.length > MAX_LENGTH) return undefined;
      // A link's definition may come last, so the whole is parsed once more at the end.
      earlier.current = parseBlocks(text, isFinal ? [] : earlier.current);
      return earlier.current;
    } catch {
      return undefined; // Nested deeper than the stack.
    }
  }, [text, isFinal]);
  if (!blocks) {
    return (
      <div className="markdown whitespace-pre-wrap">
        <LongText text={text} />
      </div>
    );
  }
  const hasDefinitions = isFinal && blocks.some(({ type }) => type === 'def');
  return (
    <div className="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} hasDefinitions={hasDefinitions} />
      ))}
    </div>
  );
}
