import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { isFields } from '../../shared/fields.ts';
import { PierError } from '../../shared/problem.ts';
import { tryParseObject } from '../platform/json.ts';
import { FORMAT, refuseNewerFormat } from './files.ts';

export const EMPTY_DOCUMENT = `{\n  "format": ${FORMAT}\n}\n`;

/** The text may hold comments and trailing commas. Errors never quote it. */
export function parseObject(path: string, text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  // Most files are plain JSON, which V8 reads fifteen times as fast.
  const value = tryParseObject(text) ?? parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !isFields(value)) {
    const line = text.slice(0, error?.offset ?? 0).split('\n').length;
    const fault = error
      ? printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
      : 'object expected';
    throw new PierError({
      code: 'invalid',
      message: `${path}, line ${line}: ${fault}.`,
      hint: 'Correct it in that file.',
    });
  }
  return value;
}

/** Reads one of Pier's JSON files. */
export function parseDocument(path: string, text: string): Record<string, unknown> {
  const value = parseObject(path, text);
  refuseNewerFormat(path, value.format);
  return value;
}

/** jsonc-parser's own removal also takes the comments between a field and its neighbour. */
function removeField(text: string, root: Node, path: JSONPath): string {
  const field = findNodeAtLocation(root, path)?.parent;
  if (!field?.parent) return text;
  const siblings = field.parent.children ?? [];
  const commaAfter = (node: Node | undefined): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(node ? node.offset + node.length : text.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const comma = commaAfter(field) ?? commaAfter(siblings[siblings.indexOf(field) - 1]);
  const end = field.offset + field.length;
  const hasOwnLine = /^,?[ \t]*[\r\n]/.test(text.slice(end, end + 80));
  const start = hasOwnLine ? text.slice(0, field.offset).search(/(\r?\n)?[ \t]*$/) : field.offset;
  const edits = [{ offset: start, length: end - start, content: '' }];
  const removed = applyEdits(text, comma === undefined ? edits : [...edits, { offset: comma, length: 1, content: '' }]);

  // An object that is left with nothing, not even a comment, goes too.
  const parentPath = path.slice(0, -1);
  if (siblings.length > 1 || typeof parentPath.at(-1) !== 'string') return removed;
  const rest = parseTree(removed) as Node;
  const { offset, length } = findNodeAtLocation(rest, parentPath) as Node;
  return /^\{\s*\}$/.test(removed.slice(offset, offset + length)) ? removeField(removed, rest, parentPath) : removed;
}

function setValue(text: string, path: JSONPath, value: unknown): string {
  const root = parseTree(text);
  if (root && value === undefined && typeof path.at(-1) === 'string') return removeField(text, root, path);
  const current = root && findNodeAtLocation(root, path);
  if (current && JSON.stringify(getNodeValue(current)) === JSON.stringify(value)) return text;
  // `modify` would parse the whole text again, only to lay out a value that has no layout.
  if (current && value !== undefined && typeof value !== 'object')
    return applyEdits(text, [{ offset: current.offset, length: current.length, content: JSON.stringify(value) }]);
  // Whatever stands where an object is needed gives way.
  const blocked = path.findIndex((key, depth) => {
    const holder = root && findNodeAtLocation(root, path.slice(0, depth));
    return holder && typeof key === 'string' && holder.type !== 'object';
  });
  if (blocked > 0) return setValue(setValue(text, path.slice(0, blocked), {}), path, value);
  return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** Sets values, or with `undefined` removes them, leaving comments and all other fields as they are. */
export function editDocument(text: string, changes: [JSONPath, unknown][]): string {
  return changes.reduce((edited, [path, value]) => setValue(edited, path, value), text);
}

/** An entry's text with those of the fields that it lacks. */
function withDefaults(text: string, entry: Node, defaults: object = {}): string {
  const value = getNodeValue(entry);
  const last = entry.children?.at(-1);
  const cut = last && entry.type === 'object' ? last.offset + last.length : entry.offset;
  const lacking = cut === entry.offset ? [] : Object.entries(defaults).filter(([name]) => !(name in value));
  const fields = lacking.map(([name, field]) => `,${JSON.stringify(name)}:${JSON.stringify(field)}`).join('');
  return text.slice(entry.offset, cut) + fields + text.slice(cut, entry.offset + entry.length);
}

/**
 * Drops entries of a top-level list and adds others at its end. Those that stay keep their text and their
 * comments, and gain the defaults that they lack. It takes one pass, where
 * `editDocument` would parse the whole file again for each entry.
 */
export function editList(
  text: string,
  field: string,
  keep: (entry: unknown) => boolean,
  added: unknown[],
  defaultsOf: (entry: unknown) => object | undefined = () => undefined,
): string {
  const list = findNodeAtLocation(parseTree(text) as Node, [field]);
  if (list?.type !== 'array') return editList(editDocument(text, [[[field], []]]), field, keep, added);

  const scanner = createScanner(text, true);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const entries: { body: string; remark: string }[] = [];
  let from = list.offset + 1;
  for (const entry of list.children ?? []) {
    const end = entry.offset + entry.length;
    scanner.setPosition(end);
    scanner.scan();
    const hasComma = text[scanner.getTokenOffset()] === ',';
    const value = getNodeValue(entry);
    const own = withDefaults(text, entry, defaultsOf(value));
    const body = text.slice(from, entry.offset) + own + text.slice(end, hasComma ? scanner.getTokenOffset() : end);
    from = hasComma ? scanner.getPosition() : end;
    // A comment at the end of an entry's line is about that entry.
    const remark = /^[ \t]*\/\/.*/.exec(text.slice(from))?.[0] ?? '';
    from += remark.length;
    if (keep(value)) entries.push({ body, remark });
  }
  entries.push(...added.map((entry) => ({ body: `${lineEnd}    ${JSON.stringify(entry)}`, remark: '' })));

  const rest = `${added.length > 0 && text[from] === ']' ? `${lineEnd}  ` : ''}${text.slice(from)}`;
  const lines = entries.map(({ body, remark }, index) => {
    const next = entries[index + 1]?.body;
    const breaks = remark && !/^[\r\n]/.test(next ?? rest);
    return `${body}${next === undefined ? '' : ','}${remark}${breaks ? lineEnd : ''}`;
  });
  return text.slice(0, list.offset + 1) + lines.join('') + rest;
}
