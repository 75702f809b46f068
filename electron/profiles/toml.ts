import { parse, parseDocument, patch, stringify } from '@decimalturn/toml-patch';
import type { Place } from '../../shared/place.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { refuseNewerFormat } from '../home/files.ts';

export type TomlTable = Record<string, unknown>;

const LAYOUT = { inlineTableStart: 2 };
/** What cannot stand between `'''` and `'''`. */
const NEEDS_ESCAPES = /'''|'$|[^\P{Cc}\n\t]/u;

/** The library quotes what it could not read, which may be a secret that lacks its quotes. */
function withoutValues(fault: string): string {
  return fault.replace(/, found .*/, '').replace(/(?<![Kk]ey:?) ".{4,}"/, '');
}

export function parseToml(path: string, text: string, place: Place): TomlTable {
  let document: TomlTable;
  try {
    document = parse(text);
  } catch (error) {
    const { line } = error as { line?: number };
    const fault = withoutValues(messageOf(error).trim().split('\n').at(-1) ?? '');
    throw new PierError({
      code: 'invalid',
      message: `${path}${line ? `, line ${line}` : ''}: ${fault}`,
      hint: 'Correct it in that file.',
      place,
    });
  }
  refuseNewerFormat(path, document.format);
  return document;
}

/** The text changed to hold this document, with its comments and layout kept. What is `undefined` is removed. */
export function patchToml(text: string, document: TomlTable): string {
  const wanted = withoutUndefinedWithin(document);
  const kept = withoutRemoved(text, wanted);
  const present = parse(kept);
  const added = [...newLists(present, wanted), ...newSections(kept, present, wanted)];
  return withReadableText(patch([kept, ...added].join('\n'), wanted, LAYOUT), text);
}

function isTable(value: unknown): value is TomlTable {
  return typeof value === 'object' && !Array.isArray(value) && !(value instanceof Date);
}

function nodesOf(text: string): TomlNode[] {
  return parseDocument(text).cst as unknown as TomlNode[];
}

/** The library can change a list of tables, but fails to begin one. */
function newLists(present: TomlTable, wanted: TomlTable): string[] {
  return Object.entries(wanted)
    .filter(([name, value]) => !(name in present) && Array.isArray(value) && typeof value[0] === 'object')
    .map(([name, value]) => stringify({ [name]: value }));
}

/** The library would put a new table within a table on one long line. */
function newSections(text: string, present: TomlTable, wanted: TomlTable): string[] {
  if (text.includes('\r')) return [];
  // A table that was written inline cannot be added to.
  const inline = nodesOf(text).map(({ key }) => key?.value?.[0]);
  return Object.entries(wanted).flatMap(([outer, tables]) => {
    if (!isTable(tables) || inline.includes(outer) || !Object.values(tables).every(isTable)) return [];
    return Object.entries(tables)
      .filter(([name]) => !Object.hasOwn(present[outer] ?? {}, name))
      .map(([name, table]) => stringify({ [outer]: { [name]: table } }, LAYOUT).replace(/^\[[\w-]+\]\n+/, ''));
  });
}

/** The library escapes the quotes and line breaks of text. What the file held before keeps its style. */
function withReadableText(text: string, before: string): string {
  if (text.includes('\r') || !text.includes('\\n')) return text;
  const lines = text.split('\n');
  for (const { value: node, loc } of nodesOf(text).flatMap((node) => node.items ?? node)) {
    const { raw = '', value } = node ?? {};
    const isNewlyEscaped = /^"(?!")/.test(raw) && !before.includes(raw);
    if (!isNewlyEscaped || typeof value !== 'string' || !value.includes('\n') || NEEDS_ESCAPES.test(value)) continue;
    const index = loc.start.line - 1;
    lines[index] = (lines[index] ?? '').replace(raw, () => `'''\n${value}'''`);
  }
  return lines.join('\n');
}

/** The library would take the comments above an entry along, and those between a table and the next. */
function withoutRemoved(text: string, document: TomlTable): string {
  const lines = text.split(/(?<=\n)/);
  const removed = new Set<number>();
  const visit = (nodes: TomlNode[], table: unknown): void => {
    for (const { key, items, loc } of nodes) {
      if (!key) continue;
      const path = key.item?.value ?? key.value ?? [];
      // What lies in a list of tables is left to the library.
      const value = path.reduce((held, part) => (Array.isArray(held) ? held : (held as TomlTable)?.[part]), table);
      const last = items ? loc.start.line : loc.end.line;
      if (value === undefined) for (let line = loc.start.line; line <= last; line++) removed.add(line - 1);
      if (items) visit(items, value);
    }
  };
  visit(nodesOf(text), document);

  const kept: string[] = [];
  for (const [index, line] of lines.entries()) {
    const doublesGap = removed.has(index - 1) && !line.trim() && !kept.at(-1)?.trim();
    if (!removed.has(index) && !doublesGap) kept.push(line);
  }
  if (removed.has(lines.length - 1) && !kept.at(-1)?.trim()) kept.pop();
  return kept.join('');
}

function withoutUndefinedWithin(table: TomlTable): TomlTable {
  return Object.fromEntries(
    Object.entries(table).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, isTable(value) ? withoutUndefinedWithin(value) : value]],
    ),
  );
}

interface TomlNode {
  key?: { value?: string[]; item?: { value: string[] } };
  value?: { raw?: string; value?: unknown };
  items?: TomlNode[];
  loc: Record<'start' | 'end', { line: number }>;
}

/** A file with many faults would otherwise be parsed again for each. */
let lastParsed: { text: string; keys: { path: string[]; line: number }[] } | undefined;

/** The line of the key that comes closest to holding the value at this path. */
export function lineOf(text: string, path: readonly PropertyKey[]): number | undefined {
  const keys = (nodes: TomlNode[], prefix: string[]): { path: string[]; line: number }[] =>
    nodes.flatMap(({ key, items = [], loc }) => {
      const own = [...prefix, ...(key?.item?.value ?? key?.value ?? [])];
      return key ? [{ path: own, line: loc.start.line }, ...keys(items, own)] : [];
    });
  if (lastParsed?.text !== text) lastParsed = { text, keys: keys(nodesOf(text), []) };
  return lastParsed.keys
    .filter((key) => key.path.slice(0, path.length).every((part, index) => part === path[index]))
    .sort((a, b) => Math.min(b.path.length, path.length) - Math.min(a.path.length, path.length))[0]?.line;
}
