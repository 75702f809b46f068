import { z } from 'zod';
import { messageOf } from './problem.ts';

export type JsonSchema = Record<string, unknown>;

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] as const;
const MAX_LENGTH = 50_000;

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

const typeFault = `must be one of ${TYPES.join(', ')}`;
const number = z.number('must be a number');
const count = z.int('must be a whole number').min(0, 'must not be negative');
const names = z.array(z.string('must be a name in quotes'), 'must be a list of names');

/** The keywords whose misuse pi or a provider would only report in mid-turn. Any other rides along. */
const node: z.ZodType = z.lazy(() => {
  const byName = z.record(z.string(), node, 'must be an object of schemas, by name');
  const list = z.array(node, 'must be a list of schemas').min(1, 'must not be empty');
  const keywords = {
    type: z.union([z.enum(TYPES), z.array(z.enum(TYPES))], typeFault),
    description: z.string('must be text'),
    enum: z.array(z.unknown(), 'must be a list').min(1, 'must not be empty'),
    pattern: z.string('must be text').refine(isPattern, 'is not a regular expression'),
    required: names,
    items: node,
    ...{ properties: byName, $defs: byName, anyOf: list, oneOf: list, allOf: list },
    ...{ minimum: number, maximum: number, minLength: count, maxLength: count, minItems: count, maxItems: count },
  };
  return z
    .looseObject(keywords, 'must be a schema, such as {"type": "string"}')
    .partial()
    .check(({ value: { properties, required = [] }, issues }) => {
      const missing = properties && required.find((name) => !Object.hasOwn(properties, name));
      const message = `names “${missing}”, which is not among the properties`;
      if (missing) issues.push({ code: 'custom', path: ['required'], message, input: required });
    });
});

/** Why the text is not the JSON Schema of a tool's parameters, worded to follow the field's name. */
export function parametersFault(text: string): string | undefined {
  if (text.length > MAX_LENGTH) return 'is longer than 50,000 characters';
  try {
    const schema = JSON.parse(text) as JsonSchema | null;
    if (schema?.type !== 'object') return 'must be a JSON Schema with "type": "object"';
    const issue = node.safeParse(schema).error?.issues[0];
    return issue && `has a mistake: ${issue.path.join('.')} ${issue.message}`;
  } catch (error) {
    return error instanceof RangeError ? 'is nested too deeply' : `is not JSON: ${messageOf(error)}`;
  }
}
