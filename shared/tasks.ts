import { z } from 'zod';
import { namedOnce } from './name.ts';

const MAX_SCHEMA_KB = 200;

function isJsonObject(text: string): boolean {
  try {
    return Object.getPrototypeOf(JSON.parse(text)) === Object.prototype;
  } catch {
    return false;
  }
}

/** As text, since TOML cannot hold all that JSON can. */
export const schemaTextSchema = z
  .string('must be a JSON Schema, written as text')
  .max(MAX_SCHEMA_KB * 1000, { error: `is over ${MAX_SCHEMA_KB} kB`, abort: true })
  .refine(isJsonObject, 'must be a JSON object, such as {"type": "string"}');

export const actionSchema = z.looseObject({
  name: z.string().trim().min(1).max(60, 'must be at most 60 characters'),
  prompt: z.string().trim().min(1).max(100_000, 'is longer than 100,000 characters'),
  schema: schemaTextSchema,
});

export type SavedAction = z.output<typeof actionSchema>;

export const actionsSchema = z.array(actionSchema).check(namedOnce());

export function actionPrompt({ prompt }: SavedAction, input: string): string {
  return input.trim() ? `${prompt}\n\n<input>\n${input}\n</input>` : prompt;
}

/** A result that is only a text is wanted as that text. */
export function resultText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
