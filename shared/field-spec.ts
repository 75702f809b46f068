import { type Fields, isFields } from './fields.ts';

/** A part of pi's JSON schema, reduced to what a form needs. */
export type Shape =
  | { kind: 'text' | 'number' | 'boolean' | 'null' | 'anything' }
  | { kind: 'choice'; options: string[] }
  | { kind: 'list' | 'map'; item: Shape }
  | { kind: 'group'; fields: FieldSpec[] }
  | { kind: 'either'; shapes: Shape[] }
  /** Its value is a list of `HeaderRow`s, which carry no secret. */
  | { kind: 'headers' }
  | { kind: 'levels' };

export interface FieldSpec {
  name: string;
  shape: Shape;
  description?: string;
  /** What pi assumes where it is not set. */
  fallback?: unknown;
  /** It has no effect with this API kind. */
  isForeign?: boolean;
}

export interface FieldsForm {
  specs: FieldSpec[];
  values: Fields;
}

/** With no value, the field is removed. */
export interface FieldChange {
  path: string[];
  value?: unknown;
}

/** Leaf by leaf, so that saving leaves alone the fields that the form does not know. */
export function fieldChanges(before: unknown, after: unknown, path: string[] = []): FieldChange[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const [old, next] = [before, after].map((value) => (value === undefined ? {} : value));
  if (!isFields(old) || !isFields(next)) return [{ path, value: after }];
  return Object.keys({ ...old, ...next }).flatMap((name) => fieldChanges(old[name], next[name], [...path, name]));
}
