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
import { PierError } from '../../shared/problem.ts';
import { FORMAT, refuseNewerFormat } from './files.ts';

export const EMPTY_DOCUMENT = `{\n  "format": ${FORMAT}\n}\n`;

/** Reads one of Pier's JSON files, which may hold comments and trailing commas. Errors never quote the text. */
export function parseDocument(path: string, text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || typeof value !== 'object' || value === null || Array.isArray(value)) {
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
  refuseNewerFormat(path, value.format);
  return value;
}

/** Sets values, or with `undefined` removes them, leaving comments and all other fields as they are. */
export function editDocument(text: string, changes: [JSONPath, unknown][]): string {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
  return changes.reduce((edited, [path, value]) => applyEdits(edited, modify(edited, path, value, options)), text);
}

/**
 * Drops entries of a top-level list and adds others at its end. Those that stay keep their text and their
 * comments. It takes one pass, where `editDocument` would parse the whole file again for each entry.
 */
export function editList(text: string, field: string, keep: (entry: unknown) => boolean, added: object[]): string {
  const list = findNodeAtLocation(parseTree(text) as Node, [field]);
  if (!list?.children) return editDocument(text, [[[field], added]]);

  const scanner = createScanner(text, true);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const entries: { body: string; remark: string }[] = [];
  let from = list.offset + 1;
  for (const entry of list.children) {
    const end = entry.offset + entry.length;
    scanner.setPosition(end);
    scanner.scan();
    const hasComma = text[scanner.getTokenOffset()] === ',';
    const body = text.slice(from, hasComma ? scanner.getTokenOffset() : end);
    from = hasComma ? scanner.getPosition() : end;
    // A comment at the end of an entry's line is about that entry.
    const remark = /^[ \t]*\/\/.*/.exec(text.slice(from))?.[0] ?? '';
    from += remark.length;
    if (keep(getNodeValue(entry))) entries.push({ body, remark });
  }
  entries.push(...added.map((entry) => ({ body: `${lineEnd}    ${JSON.stringify(entry)}`, remark: '' })));

  const rest = text.slice(from);
  const lines = entries.map(({ body, remark }, index) => {
    const next = entries[index + 1]?.body;
    const breaks = remark && !/^[\r\n]/.test(next ?? rest);
    return `${body}${next === undefined ? '' : ','}${remark}${breaks ? lineEnd : ''}`;
  });
  return text.slice(0, list.offset + 1) + lines.join('') + rest;
}
