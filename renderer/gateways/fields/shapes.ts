import type { Shape } from '../../../shared/field-spec.ts';
import { isFields } from '../../../shared/fields.ts';

const ANYTHING: Shape = { kind: 'anything' };
const ANY_SHAPES: Shape[] = [
  { kind: 'text' },
  { kind: 'number' },
  { kind: 'boolean' },
  { kind: 'null' },
  { kind: 'list', item: ANYTHING },
  { kind: 'map', item: ANYTHING },
];

const KIND_LABELS: Partial<Record<Shape['kind'], string>> = {
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  null: 'Nothing',
  list: 'List',
};

export function kindLabel({ kind }: Shape): string {
  return KIND_LABELS[kind] ?? 'Fields';
}

/** The shapes among which the user chooses, for a field that may have several. */
export function alternativesOf(shape: Shape): Shape[] | undefined {
  if (shape.kind === 'anything') return ANY_SHAPES;
  return shape.kind === 'either' ? shape.shapes : undefined;
}

export function fits({ kind }: Shape, value: unknown): boolean {
  if (value === null) return kind === 'null';
  if (Array.isArray(value)) return kind === 'list';
  if (isFields(value)) return kind === 'group' || kind === 'map';
  return typeof value === (kind === 'text' || kind === 'choice' ? 'string' : kind);
}

/** What a new entry starts as. */
export function blankOf(shape: Shape): unknown {
  const [first] = alternativesOf(shape) ?? [];
  if (first) return blankOf(first);
  if (shape.kind === 'choice') return shape.options[0];
  const blanks: Partial<Record<Shape['kind'], unknown>> = { text: '', number: 0, boolean: true, null: null, list: [] };
  return shape.kind in blanks ? blanks[shape.kind] : {};
}

/** Whether its control fits beside its label. */
export function isInline(shape: Shape): boolean {
  if (shape.kind === 'list') return shape.item.kind === 'choice';
  return ['text', 'number', 'boolean', 'choice', 'null'].includes(shape.kind);
}
