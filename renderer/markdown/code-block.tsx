import { Check, Copy } from 'lucide-react';
import { createElement, memo, type ReactNode, useDeferredValue, useState } from 'react';
import { create } from 'zustand';
import { pier } from '../pier.ts';
import type { Highlighter } from './highlighter.ts';

/** Highlighting more than this would hold the window up. */
const MAX_LENGTH = 12_000;

const useHighlighter = create<{ highlight?: Highlighter }>(() => ({}));

/** The grammars load with the first code block, and not with the window. */
function load(): void {
  void import('./highlighter.ts').then(({ highlight }) => useHighlighter.setState({ highlight }));
}

const Highlighted = memo(({ text, language, highlight }: { text: string; language: string; highlight: Highlighter }) =>
  createElement('span', null, ...highlight(text, language)),
);

export function CodeBlock({ text, language = '' }: { text: string; language?: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const { highlight } = useHighlighter();
  // Whole lines only, and after the text is on screen, so that a stream is not highlighted anew at each word.
  const lines = text.length > MAX_LENGTH ? '' : text.slice(0, text.lastIndexOf('\n') + 1);
  const coloured = useDeferredValue(lines, '');
  const isColoured = highlight && language && text.startsWith(coloured) && text.length <= MAX_LENGTH;
  if (language && !highlight) load();
  return (
    <div className="group/code relative">
      <pre>
        <code>
          {isColoured ? (
            <>
              <Highlighted text={coloured} language={language} highlight={highlight} />
              {coloured === lines ? (
                <Highlighted text={text.slice(coloured.length)} language={language} highlight={highlight} />
              ) : (
                text.slice(coloured.length)
              )}
            </>
          ) : (
            text
          )}
        </code>
      </pre>
      <button
        type="button"
        aria-label="Copy code"
        className="absolute top-1.5 right-1.5 rounded border border-line bg-raised p-1 text-muted opacity-0 group-hover/code:opacity-100 hover:text-ink focus-visible:opacity-100"
        onClick={() => void pier.call('desktop.copy', { text }).then(() => setCopied(true))}
        onBlur={() => setCopied(false)}
      >
        {isCopied ? <Check /> : <Copy />}
      </button>
    </div>
  );
}
