import type { z } from 'zod';
import type { Place } from '../../shared/place.ts';
import { PierError } from '../../shared/problem.ts';

/** `models[2].id` */
export function fieldName(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`))
    .join('');
}

/** Words an issue to follow a field's name. It never quotes the value, which may be a secret. */
export const wordIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type')
    return issue.input === undefined ? 'is required' : `must be of type ${issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small' && issue.origin === 'string') return 'is empty';
  if (issue.code === 'too_small') return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
  if (issue.code === 'invalid_key') return issue.issues[0]?.message;
  return 'is not valid';
};

/** Checks a caller's input or, given its origin, a file's content, and names the first field at fault. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  origin?: { path: string; place?: Place; locate?(field: readonly PropertyKey[]): string },
): z.output<Schema> {
  const result = schema.safeParse(value, { error: wordIssue });
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0] as z.core.$ZodIssue;
  const fault = `${path.length ? `“${fieldName(path)}”` : 'The content'} ${message}.`;
  const step = /^is (required|empty)/.test(message) ? 'Fill it in' : 'Correct it';
  throw new PierError(
    origin
      ? {
          code: 'invalid',
          message: `${origin.path}: ${fault}`,
          hint: `Correct it in that file${origin.locate?.(path) ?? ''}.`,
          place: origin.place,
        }
      : { code: 'invalid', message: fault, hint: `${step} and try again.`, field: String(path[0] ?? '') },
  );
}
