import type { FieldSpec, FieldsForm, Shape } from '../../shared/field-spec.ts';
import { type Fields, isFields } from '../../shared/fields.ts';
import { API_KINDS } from '../../shared/models.ts';
import type { Catalogue } from './catalogue.ts';
import { type GatewayStore, noSuchModel } from './gateway-store.ts';
import { headerRows } from './gateway-view.ts';
import type { JsonSchema } from './provider-checker.ts';

/** The gateway's page has controls of its own for these. */
const SHOWN_ELSEWHERE = ['baseUrl', 'api', 'apiKey', 'headers', 'models'];
const COMMON_FIRST = [
  'id',
  'name',
  'contextWindow',
  'maxTokens',
  'input',
  'reasoning',
  'thinkingLevelMap',
  'cost',
  'authHeader',
  'compat',
];
const SCALARS: Record<string, Shape> = {
  string: { kind: 'text' },
  number: { kind: 'number' },
  integer: { kind: 'number' },
  boolean: { kind: 'boolean' },
  null: { kind: 'null' },
};
const BY_NAME: Record<string, Shape> = {
  headers: { kind: 'headers' },
  thinkingLevelMap: { kind: 'levels' },
  api: { kind: 'choice', options: [...API_KINDS] },
};

interface Context {
  definitions: Record<string, JsonSchema>;
  /** The `compat` fields that the API kind reads. */
  compat: string[];
}

function shapeOf(schema: JsonSchema, context: Context): Shape {
  const { $ref, anyOf, items, properties, patternProperties, type = '' } = schema;
  if ($ref) return shapeOf(context.definitions[$ref.replace('#/$defs/', '')] ?? {}, context);
  const words = schema.enum ?? (anyOf ?? [schema]).map((branch) => branch.const);
  if (words.every((word) => word !== undefined)) return { kind: 'choice', options: words };
  if (anyOf) return { kind: 'either', shapes: anyOf.map((branch) => shapeOf(branch, context)) };
  if (items) return { kind: 'list', item: shapeOf(items, context) };
  if (properties) return { kind: 'group', fields: specsOf(properties, context) };
  if (patternProperties) return { kind: 'map', item: shapeOf(Object.values(patternProperties)[0] ?? {}, context) };
  return SCALARS[type] ?? { kind: 'anything' };
}

function specsOf(properties: Record<string, JsonSchema>, context: Context): FieldSpec[] {
  return Object.entries(properties).map(([name, schema]) => {
    const shape = BY_NAME[name] ?? shapeOf(schema, context);
    if (name === 'compat' && shape.kind === 'group' && schema.$ref) {
      for (const field of shape.fields) field.isForeign = !context.compat.includes(field.name);
    }
    return { name, shape, description: schema.description, fallback: schema.default };
  });
}

/** Only what the schema knows may reach a window, and of a secret header only its name. */
function shownValue(shape: Shape, value: unknown): unknown {
  if (!isFields(value)) return value;
  if (shape.kind === 'headers') return headerRows(value as Record<string, string>);
  if (shape.kind === 'map')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shownValue(shape.item, item)]));
  if (shape.kind !== 'group') return value;
  const known = shape.fields.filter(({ name }) => value[name] !== undefined);
  return Object.fromEntries(known.map((field) => [field.name, shownValue(field.shape, value[field.name])]));
}

/** A form for a gateway or one of its models, made from pi's own schema. */
export function fieldsForm(store: GatewayStore, catalogue: Catalogue, id: string, modelId?: string): FieldsForm {
  const provider = store.provider(id);
  const model = provider.models.find((candidate) => candidate.id === modelId);
  if (modelId !== undefined && !model) throw noSuchModel(id, modelId);

  const { properties = {}, $defs = {} } = store.checker.jsonSchema;
  const chat = properties.models?.items?.anyOf?.find((branch) => branch.properties?.type?.const === 'chat');
  const context = { definitions: $defs, compat: catalogue.compatFields(model?.api ?? provider.api) };
  const rank = ({ name }: FieldSpec): number =>
    COMMON_FIRST.includes(name) ? COMMON_FIRST.indexOf(name) : COMMON_FIRST.length;
  const specs = specsOf(model ? (chat?.properties ?? {}) : properties, context)
    .filter(({ name }) => (model ? name !== 'type' : !SHOWN_ELSEWHERE.includes(name)))
    .toSorted((a, b) => rank(a) - rank(b));
  return { specs, values: shownValue({ kind: 'group', fields: specs }, model ?? provider) as Fields };
}
