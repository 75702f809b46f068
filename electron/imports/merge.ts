import { isDeepStrictEqual } from 'node:util';
import { isFields } from '../../shared/fields.ts';
import { fieldsIn, type Path, valueIn } from './document-paths.ts';

const keysOf = (...trees: unknown[]): string[] => [...new Set(trees.flatMap((tree) => Object.keys(fieldsIn(tree))))];

export interface MergeRules {
  /** Whether the list is a set, to which both sides can add. */
  isSet?(path: Path): boolean;
  /** Both sides changed the value. Says whether the bundle's is taken. */
  yields(path: Path, ours: unknown, theirs: unknown): boolean;
}

function mergeSets(base: unknown, ours: unknown, theirs: unknown): unknown[] | undefined {
  const byText = (list: unknown): Map<string, unknown> =>
    new Map((Array.isArray(list) ? list : []).map((item) => [JSON.stringify(item), item]));
  const [old, own, offered] = [byText(base), byText(ours), byText(theirs)];
  const kept = [...own].filter(([text]) => offered.has(text) || !old.has(text));
  const added = [...offered].filter(([text]) => !old.has(text) && !own.has(text));
  const merged = [...kept, ...added].map(([, item]) => item);
  return merged.length > 0 ? merged : undefined;
}

/** `base` is what was last imported, `ours` what the user has now, and `theirs` what the bundle now says. */
export function merge(base: unknown, ours: unknown, theirs: unknown, rules: MergeRules, path: Path = []): unknown {
  if (isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs)) return ours;
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (rules.isSet?.(path)) return mergeSets(base, ours, theirs);
  if (!isFields(ours) || !isFields(theirs)) return rules.yields(path, ours, theirs) ? theirs : ours;
  return Object.fromEntries(
    keysOf(ours, theirs).flatMap((key) => {
      const [old, own, offered] = [base, ours, theirs].map((tree) => valueIn(tree, [key]));
      const value = merge(old, own, offered, rules, [...path, key]);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}

/** The values that differ, each as deep as it can be named. */
export function differences(before: unknown, after: unknown, path: Path = []): [Path, unknown][] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isFields(before) || !isFields(after)) return [[path, after]];
  return keysOf(before, after).flatMap((key) =>
    differences(valueIn(before, [key]), valueIn(after, [key]), [...path, key]),
  );
}
