import { parse, parseDocument, patch } from '@decimalturn/toml-patch';
import { messageOf, PierError, type Place } from '../../shared/problem.ts';
import { refuseNewerFormat } from '../home/files.ts';

export type TomlTable = Record<string, unknown>;

export function parseToml(path: string, text: string, place: Place): TomlTable {
  let document: TomlTable;
  try {
    document = parse(text);
  } catch (error) {
    const { line } = error as { line?: number };
    const fault = messageOf(error).trim().split('\n').at(-1);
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
  return patch(text, withoutUndefined(document), { inlineTableStart: 2 });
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
  loc: { start: { line: number } };
}

/** The line of the key that comes closest to holding the value at this path. */
export function lineOf(text: string, path: readonly PropertyKey[]): number | undefined {
  const keys = (nodes: TomlNode[], prefix: string[]): { path: string[]; line: number }[] =>
    nodes.flatMap(({ key, items = [], loc }) => {
      const own = [...prefix, ...(key?.item?.value ?? key?.value ?? [])];
      return key ? [{ path: own, line: loc.start.line }, ...keys(items, own)] : [];
    });
  return keys(parseDocument(text).cst as unknown as TomlNode[], [])
    .filter((key) => key.path.slice(0, path.length).every((part, index) => part === path[index]))
    .sort((a, b) => Math.min(b.path.length, path.length) - Math.min(a.path.length, path.length))[0]?.line;
}
