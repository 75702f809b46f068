const LINK_TARGET = /\]\((?:[^()\s]|\([^()\s]*\))*(?: "[^"]*")?\)/g;
const ADDRESS = /<?https?:\/\/(?:[^\s/@]*@)?(?:www\.)?([\w.-]*\w)(?:[!-~]*[\w/=#-])?>?/g;
const TAG = /<\/?(?:br|b|i|em|strong|code|kbd|sub|sup|details|summary|p)\s*\/?>/g;
/** Not an underscore within a name, nor a star between numbers. */
const EMPHASIS = /(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])|\*{2,}|(?<![\s\d])\*|\*(?![\s\d])|~~/gu;

function withoutMarks(prose: string): string {
  return prose
    .replace(LINK_TARGET, '')
    .replace(/!?\[|\]/g, '')
    .replace(ADDRESS, '$1')
    .replace(TAG, ' ')
    .replace(EMPHASIS, '')
    .replace(/\\(?=\p{P})/gu, '')
    .replace(/ ?\|/g, ',');
}

/** A short stretch of Markdown as it is said: no marks, and of an address only its host. Empty if it has no words. */
export function spokenText(markdown: string): string {
  const text = markdown
    .split(/`+/)
    .map((part, index) => (index % 2 ? part.replace(ADDRESS, '$1') : withoutMarks(part)))
    .join('')
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replace(/^[ ,]+|[ ,]+$/g, '');
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}

/** Cuts after a comma, or else between words, into pieces of at most `limit` characters. */
export function inPieces(text: string, limit: number): string[] {
  if (text.length <= limit) return [text];
  const head = text.slice(0, limit).replace(/\p{Surrogate}$/u, '');
  const [piece] = /^.{40,}(?:[,;:] |[，、；])/.exec(head) ?? /^.{40,} /.exec(head) ?? [head];
  return [piece.trim(), ...inPieces(text.slice(piece.length), limit)];
}
