import type { ServedResult } from '../companion/protocol.ts';

// The limits of pi's own tools. pi puts none on an extension's.
const MAX_BYTES = 50 * 1024;
const MAX_LINES = 2000;
/** Only this much is searched for secrets: all that can be shown, and room for one that lies across the cut. */
const MAX_SEARCHED = 4 * MAX_BYTES;

type Redact = (text: string) => string;

/** Without its secrets, and cut short with a note that says so. */
export function cleanText(text: string, redact: Redact): string {
  const searched = redact(text.slice(0, MAX_SEARCHED));
  const lines = searched.split('\n', MAX_LINES).join('\n');
  // As a stream, a character that the cut would split is left out.
  const shown = new TextDecoder().decode(Buffer.from(lines).subarray(0, MAX_BYTES), { stream: true });
  if (text.length <= MAX_SEARCHED && shown.length >= searched.replace(/\n$/, '').length) return searched;
  const whole = Math.ceil(Buffer.byteLength(text) / 1024);
  return `${shown}\n\n[Output truncated at 50 KB or 2,000 lines, of ${whole} KB in all. Ask for less to see the rest.]`;
}

export function cleanResult({ content, details, isError }: ServedResult, redact: Redact): ServedResult {
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
  const images = content.filter(({ type }) => type === 'image');
  const cleanValue = (_key: string, value: unknown): unknown => (typeof value === 'string' ? redact(value) : value);
  return {
    // Some providers refuse an empty text.
    content: [{ type: 'text', text: cleanText(text, redact) || '(no text)' }, ...images],
    details: JSON.parse(JSON.stringify(details ?? {}, cleanValue)),
    isError,
  };
}
