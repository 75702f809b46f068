import type { Fields } from '../../../shared/fields.ts';
import { parseObject } from '../../home/jsonc.ts';
import { tryParseObject } from '../../platform/json.ts';
import { LIMITS, pastLimit, refusal, requireSize } from './limits.ts';

/** People and templates put numbers in quotes. */
export const asNumber = (value: unknown): unknown =>
  typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value;

/** UTF-8, or the UTF-16 that PowerShell and Notepad write, with plain line ends. */
export function decodeText(name: string, bytes: Buffer): string {
  requireSize(name, bytes.length, LIMITS.documentBytes);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

const tooDeep = (name: string): Error => pastLimit(`${name} is nested more than ${LIMITS.nesting} levels deep`);

/** Without `__proto__`, through which a field could act unlisted, and `toString`, which would make `String` throw. */
export function plainCopy(name: string, value: unknown, depth = 1): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > LIMITS.nesting) throw tooDeep(name);
  if (Array.isArray(value)) return value.map((item) => plainCopy(name, item, depth + 1));
  const copy: Fields = {};
  for (const key of Object.keys(value))
    if (key !== '__proto__' && key !== 'toString') copy[key] = plainCopy(name, (value as Fields)[key], depth + 1);
  return copy;
}

export function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((count: number, inner) => count + countValues(inner), 1);
}

/** A string, which stays, or a comment. Each may run to the end, so that no text is gone over twice. */
const COMMENTS = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const TRAILING_COMMAS = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|,(?=\s*[\]}])/g;
/** The parser that words a fault well is too slow for more. */
const MAX_EXPLAINED_LENGTH = 200_000;

function parseLenient(name: string, text: string): object {
  if (text.length <= MAX_EXPLAINED_LENGTH) return parseObject(name, text);
  const document = tryParseObject(text.replace(COMMENTS, '$1 ').replace(TRAILING_COMMAS, '$1'));
  if (document) return document;
  throw refusal(`${name} is not a valid JSON object.`, 'Open it in an editor, which shows where.');
}

export function parseJson(name: string, text: string): Fields {
  try {
    return plainCopy(name, tryParseObject(text) ?? parseLenient(name, text)) as Fields;
  } catch (error) {
    // The parser recurses.
    throw error instanceof RangeError ? tooDeep(name) : error;
  }
}
