import { isDeepStrictEqual } from 'node:util';
import { parse, parseDocument, patch, stringify } from '@decimalturn/toml-patch';
import { messageOf, PierError, type Place } from '../../shared/problem.ts';
import { refuseNewerFormat } from '../home/files.ts';

export type TomlTable = Record<string, unknown>;

const LAYOUT = { inlineTableStart: 2 };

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
  const wanted = withoutUndefined(document);
  const kept = withoutRemoved(text, wanted);
  // The library can change a list of tables, but fails to begin one.
  const present = parse(kept);
  const begun = Object.entries(wanted)
    .filter(([name, value]) => !(name in present) && Array.isArray(value) && typeof value[0] === 'object')
    .map(([name, value]) => `\n${stringify({ [name]: value })}`);
  const added = [...begun, ...newSections(kept, present, wanted)];
  return withReadableSchemas(patch(kept + added.join(''), wanted, LAYOUT));
}

/** The library would put a new tool on one long line. */
function newSections(text: string, present: TomlTable, wanted: TomlTable): string[] {
  // A table that was written inline cannot be added to.
  if (/^\s*["']?http_tools["']?\s*=/m.test(text) || text.includes('\r')) return [];
  return Object.entries(wanted.http_tools ?? {})
    .filter(([name, table]) => typeof table === 'object' && !Object.hasOwn(present.http_tools ?? {}, name))
    .map(([name, table]) => `\n${stringify({ http_tools: { [name]: table } }, LAYOUT).replace(/^\[\w+\]\n+/, '')}`);
}

/** The library escapes the quotes and line breaks of a tool's JSON Schema. */
function withReadableSchemas(text: string): string {
  const readable = text.replace(/^parameters = "\{\\n.*\}"\n/gm, (line) => {
    const schema = String(parse(line).parameters);
    return /'''|[^\P{Cc}\n]/u.test(schema) ? line : `parameters = '''\n${schema}'''\n`;
  });
  return readable === text || isDeepStrictEqual(parse(readable), parse(text)) ? readable : text;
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
  visit(parseDocument(text).cst as unknown as TomlNode[], document);

  const kept: string[] = [];
  for (const [index, line] of lines.entries()) {
    const doublesGap = removed.has(index - 1) && !line.trim() && !kept.at(-1)?.trim();
    if (!removed.has(index) && !doublesGap) kept.push(line);
  }
  if (removed.has(lines.length - 1) && !kept.at(-1)?.trim()) kept.pop();
  return kept.join('');
}

function withoutUndefined(table: TomlTable): TomlTable {
  const isTable = (value: unknown): value is TomlTable =>
    typeof value === 'object' && !Array.isArray(value) && !(value instanceof Date);
  return Object.fromEntries(
    Object.entries(table).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, isTable(value) ? withoutUndefined(value) : value]],
    ),
  );
}

interface TomlNode {
  key?: { value?: string[]; item?: { value: string[] } };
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
  if (lastParsed?.text !== text)
    lastParsed = { text, keys: keys(parseDocument(text).cst as unknown as TomlNode[], []) };
  return lastParsed.keys
    .filter((key) => key.path.slice(0, path.length).every((part, index) => part === path[index]))
    .sort((a, b) => Math.min(b.path.length, path.length) - Math.min(a.path.length, path.length))[0]?.line;
}
