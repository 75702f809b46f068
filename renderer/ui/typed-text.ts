import { PierError } from '../../shared/problem.ts';

export function typedLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Separated by spaces or commas. */
export function typedNames(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

/** Thrown from a form's submit, it shows under that field. */
export function mistakeIn(field: string, message: string, hint: string = 'Correct it or remove it.'): PierError {
  return new PierError({ code: 'invalid', message, hint, field });
}
