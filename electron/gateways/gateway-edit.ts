import type { JSONPath } from 'jsonc-parser';
import { isCredentialName } from '../../shared/credentials.ts';
import { type Fields, fieldsOf } from '../../shared/fields.ts';
import type { HeaderRow, KeyEntry } from '../../shared/gateway.ts';
import { PierError } from '../../shared/problem.ts';
import { editDocument, editList } from '../home/jsonc.ts';
import { escapeLiteral, parseStoredValue, type StoredValue } from '../secrets/references.ts';
import type { Model } from './provider.ts';

export type Change = [JSONPath, unknown];

/** A secret, or a reference to one, that comes from the user and so has their agreement. */
export type Entered = [JSONPath, StoredValue];

/** What is to change in a gateway's file. */
export interface Edit {
  changes?: Change[];
  entered?: Entered[];
  /** The whole list, for a new file. */
  models?: unknown[];
  /** A model that is there already only gains the fields that it lacks. */
  addedModels?: Model[];
  removedModels?: string[];
  /** Faults are then named on the gateway's page, where otherwise they would refuse the edit. */
  toleratesFaults?: boolean;
}

/** Holds an entered secret's place until it is in the keychain. Like any reference, it marks a header as secret. */
const PENDING = '{env:PENDING}';

/** A paste is a reference only if it can be nothing else, since a real key may hold `$` or start with `!`. */
export function enteredValue({ from, text }: KeyEntry): StoredValue {
  if (from === 'variable') return parseStoredValue(`\${${text}}`);
  if (from === 'command') return parseStoredValue(`!${text}`);
  const isReference = /^(\{env:[A-Za-z_]\w*\}|\$[A-Z_][A-Z\d_]*|\$\{[A-Z_][A-Z\d_]*\})$/.test(text);
  return isReference ? parseStoredValue(text) : { kind: 'literal', text };
}

export function isSecretRow({ name, secret }: HeaderRow): boolean {
  return secret || isCredentialName(name);
}

export function valueAt(document: Fields, path: JSONPath): unknown {
  return path.reduce<unknown>((value, key) => (value as Fields | undefined)?.[key], document);
}

/** Makes the headers at a path equal the rows of a form. */
export function headerEdit(
  document: Fields,
  path: JSONPath,
  rows: HeaderRow[],
): Required<Pick<Edit, 'changes' | 'entered'>> {
  const stored = fieldsOf(valueAt(document, path));
  const gone = Object.keys(stored).filter((name) => !rows.some((row) => row.name === name));
  const changes = gone.map((name): Change => [[...path, name], undefined]);
  const entered: Entered[] = [];
  for (const row of rows) {
    const { name, value } = row;
    if (value === undefined) {
      if (row.secret && name in stored) continue;
      throw new PierError({
        code: 'invalid',
        message: `The header ${name} has no value.`,
        hint: 'Enter one.',
        field: 'headers',
      });
    }
    if (isSecretRow(row)) entered.push([[...path, name], enteredValue({ from: 'paste', text: value })]);
    else changes.push([[...path, name], escapeLiteral(value)]);
  }
  return { changes, entered };
}

function withModels(text: string, document: Fields, { addedModels = [], removedModels = [] }: Edit): string {
  if (addedModels.length + removedModels.length === 0) return text;
  const idOf = (entry: unknown): string => (entry as Model | null)?.id ?? '';
  const written = new Set(Array.isArray(document.models) ? document.models.map(idOf) : []);
  const added = new Map(addedModels.map((model) => [model.id, model]));
  const removed = new Set(removedModels);
  const fresh = [...added.values()].filter(({ id }) => !written.has(id));
  return editList(
    text,
    'models',
    (entry) => !removed.has(idOf(entry)),
    fresh,
    (entry) => added.get(idOf(entry)),
  );
}

/** The file's text after an edit, with no entered secret in it. */
export function applyEdit(text: string, document: Fields, edit: Edit): string {
  const { changes = [], entered = [] } = edit;
  const marks = entered.map(
    ([path, value]): Change => [path, 'text' in value && value.kind !== 'literal' ? value.text : PENDING],
  );
  const changed = editDocument(text, changes);
  const listed = edit.models ? editList(changed, 'models', () => false, edit.models) : changed;
  return withModels(editDocument(listed, marks), document, edit);
}
