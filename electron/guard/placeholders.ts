/** In capitals, and neither after a word, as in `List<UUID>`, nor one of HTML's tags that never close. */
const PLACEHOLDER = /(?<![A-Za-z\d])<(?!BR>|HR>)([A-Z][A-Z\d_ -]{0,60}[A-Z\d])>/g;
const END_TAG = /<\/([A-Z][A-Z\d_-]*)>/g;
const CODE = /```[\s\S]*?```|`[^`\n]*`/g;

/**
 * The first `<PLACEHOLDER>` that is still to be filled in. A tag that is closed somewhere is none, and nor is one in
 * Markdown code, which is how a prompt shows a pattern, unless it calls itself a placeholder.
 */
export function placeholderIn(text: string): string | undefined {
  const closed = new Set(Array.from(text.matchAll(END_TAG), ([, name]) => name));
  const prose = text.replace(CODE, (code) => (code.includes('PLACEHOLDER') ? code : ''));
  return prose.matchAll(PLACEHOLDER).find(([, name = '']) => !closed.has(name.split(' ')[0]))?.[0];
}

/** The same within a parsed file, with the field that holds it. */
export function placeholderInFields(value: unknown, field = ''): { field: string; placeholder: string } | undefined {
  if (typeof value === 'string') {
    const placeholder = placeholderIn(value);
    return placeholder ? { field, placeholder } : undefined;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  const nameOf = (key: string): string => (Array.isArray(value) ? field : field ? `${field}.${key}` : key);
  return Object.entries(value)
    .map(([key, inner]) => placeholderInFields(inner, nameOf(key)))
    .find(Boolean);
}
