// Reading and setting the values of a document by their paths.

import { type Fields, fieldsOf, isFields } from '../../shared/fields.ts';

export type Path = string[];

export const keyOf = (path: Path): string => JSON.stringify(path);

export function valueIn(tree: unknown, path: Path): unknown {
  return path.reduce((held, key) => (isFields(held) && Object.hasOwn(held, key) ? held[key] : undefined), tree);
}

export function fieldsIn(tree: unknown, ...path: Path): Fields {
  return fieldsOf(valueIn(tree, path));
}

export function textsIn(tree: unknown, ...path: Path): string[] {
  return [valueIn(tree, path)].flat().filter((value) => typeof value === 'string');
}

/** Sets a value in place, or with `undefined` removes it. A key from outside may be `__proto__`. */
export function setIn(tree: Fields, [key = '', ...rest]: Path, value: unknown): void {
  const held = valueIn(tree, [key]);
  if (value === undefined && rest.length === 0) return void delete tree[key];
  if (rest.length > 0 && isFields(held)) return setIn(held, rest, value);
  if (value === undefined) return;
  const own = rest.length > 0 ? {} : value;
  Object.defineProperty(tree, key, { value: own, enumerable: true, writable: true, configurable: true });
  if (rest.length > 0) setIn(own as Fields, rest, value);
}

/** As it would be after a trip through a file, and so comparable with what was read from one. */
export const asStored = <T>(value: T): T => JSON.parse(JSON.stringify(value));
