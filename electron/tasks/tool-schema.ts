import { isFields } from '../../shared/fields.ts';

// A user's JSON Schema, in the forms that ajv and a model's API can take.

export type Schema = Record<string, unknown>;

/** Holds a result that is not an object, since a tool's parameters must be one. */
export const WRAPPER_FIELD = 'value';

const NAMED_SCHEMAS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas', 'dependencies'];
const DATA = ['const', 'enum', 'default', 'examples', 'dependentRequired'];
/** Providers refuse or drop these at the root of a tool's parameters. */
const NOT_AT_ROOT = ['$ref', 'anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not'];

function mapValues(object: object, change: (value: unknown, key: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** Changes a schema and each one within it. A property may be named like a keyword, and data may look like a schema. */
function mapSchemas(node: unknown, change: (schema: Schema) => Schema): unknown {
  if (Array.isArray(node)) return node.map((item) => mapSchemas(item, change));
  if (typeof node !== 'object' || node === null) return node;
  return change(
    mapValues(node, (value, key) => {
      if (DATA.includes(key)) return value;
      const isNamed = NAMED_SCHEMAS.includes(key) && isFields(value);
      return isNamed ? mapValues(value, (inner) => mapSchemas(inner, change)) : mapSchemas(value, change);
    }),
  );
}

/** Says in today's words what draft 4 and OpenAPI say in their own. */
export function modernized(schema: Schema): Schema {
  return mapSchemas(schema, ({ id: _draft4, nullable, ...node }) => {
    for (const [flag, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
      if (node[flag] === true) node[flag] = node[bound];
      if (node[flag] === false) delete node[flag];
    }
    return nullable === true && typeof node.type === 'string' ? { ...node, type: [node.type, 'null'] } : node;
  }) as Schema;
}

export function needsWrapper(schema: Schema): boolean {
  const isObject = schema.type === 'object' || (schema.type === undefined && schema.properties !== undefined);
  return !isObject || NOT_AT_ROOT.some((keyword) => keyword in schema);
}

export function parametersFor(schema: Schema): Schema {
  if (!needsWrapper(schema)) return { type: 'object', properties: {}, ...schema };
  const moved = mapSchemas(schema, (node) => {
    const { $ref } = node;
    const pointsIntoBody = typeof $ref === 'string' && /^#($|\/(?!\$defs\/|definitions\/))/.test($ref);
    return pointsIntoBody ? { ...node, $ref: `#/properties/${WRAPPER_FIELD}${$ref.slice(1)}` } : node;
  });
  const { $schema, $id, $defs, definitions, ...body } = moved as Schema;
  const properties = { [WRAPPER_FIELD]: body };
  return { $schema, $id, $defs, definitions, type: 'object', properties, required: [WRAPPER_FIELD] };
}
