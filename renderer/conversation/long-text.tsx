import { type ReactNode, useState } from 'react';

/** Laying out much more than this at once holds the window up. */
const STEP = 20_000;

/** Text of any length, a part at a time. */
export function LongText({ text }: { text: string }): ReactNode {
  const [length, setLength] = useState(STEP);
  if (text.length <= length) return text;
  return (
    <>
      {text.slice(0, length).toWellFormed()}
      <button
        type="button"
        className="block font-sans text-xs font-medium text-accent"
        onClick={() => setLength(length + STEP)}
      >
        Show more of {text.length.toLocaleString()} characters
      </button>
    </>
  );
}
