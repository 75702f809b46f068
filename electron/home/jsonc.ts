import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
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
