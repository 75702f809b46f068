import { isFields } from '../../shared/fields.ts';

export type FieldPath = (string | number)[];

/** A copy of a document with each of its strings replaced. */
export function mapStrings<T>(value: T, replace: (text: string, path: FieldPath) => string, path: FieldPath = []): T {
  if (typeof value === 'string') return replace(value, path) as T;
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, replace, [...path, index])) as T;
  if (!isFields(value) || value instanceof Date) return value;
  const fields = Object.entries(value).map(([name, item]) => [name, mapStrings(item, replace, [...path, name])]);
  return Object.fromEntries(fields);
}
