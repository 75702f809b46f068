import { z } from 'zod';

/** Names of gateways, profiles and conversations become file names, on every platform. */
export const nameSchema = z
  .string()
  .trim()
  .min(1, { error: 'is required', abort: true })
  .max(100, 'must be at most 100 characters')
  .regex(
    /^[\p{L}\p{N}]([\p{L}\p{M}\p{N}._-]*[\p{L}\p{M}\p{N}_-])?$/u,
    'may hold letters, digits, dots, dashes and underscores but no spaces, and must start with a letter or digit',
  );

export const headerNameSchema = z
  .string()
  .trim()
  .regex(/^[\w!#%&'*+.^`|~-]+$/, 'must be a header name, such as X-Team');

/** A check for a list of named things. `keyOf` gives the same for two names that count as one. */
export function namedOnce(keyOf: (name: string) => string = (name) => name): z.core.$ZodCheck<{ name: string }[]> {
  return z.refine((list) => new Set(list.map(({ name }) => keyOf(name))).size === list.length, 'has a name twice');
}

/** The name, or the first numbered one after it that is free. Names that differ only in case collide. */
export function freeName(wanted: string, taken: string[]): string {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; used.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
  return name;
}
