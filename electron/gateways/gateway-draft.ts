import type { JSONPath } from 'jsonc-parser';
import type { ParsedInputOf } from '../../shared/contract.ts';
import { isCredentialName } from '../../shared/credentials.ts';
import { DEFAULT_API_KIND } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { editDocument, editList, parseDocument } from '../home/jsonc.ts';
import { escapeLiteral } from '../secrets/references.ts';
import { isSecretHeader } from '../secrets/slots.ts';
import type { Model, Provider } from './provider.ts';

export type Draft = ParsedInputOf<'gateways.save'>;
export type Change = [JSONPath, unknown];

/** A secret of the gateway as it is to be: newly typed, kept as it is stored, or with neither, absent. */
export interface SecretField {
  path: string[];
  typed?: string;
  kept?: string;
}

export function secretFields(draft: Draft, stored: Provider | undefined): SecretField[] {
  const storedHeaders = stored?.headers ?? {};
  const valueless = draft.headers?.find(
    ({ name, value, secret }) => value === undefined && !(secret && name in storedHeaders),
  );
  if (valueless) {
    const message = `The header ${valueless.name} has no value.`;
    throw new PierError({ code: 'invalid', message, hint: 'Enter one.', field: 'headers' });
  }
  const headers =
    draft.headers?.filter(({ name, secret }) => secret || isCredentialName(name)) ??
    Object.keys(storedHeaders).flatMap((name) =>
      isSecretHeader(name, storedHeaders[name] ?? '') ? [{ name, value: undefined }] : [],
    );
  return [
    { path: ['apiKey'], typed: draft.key ?? undefined, kept: draft.key === undefined ? stored?.apiKey : undefined },
    ...headers.map(({ name, value }) => ({
      path: ['headers', name],
      typed: value,
      kept: value === undefined ? storedHeaders[name] : undefined,
    })),
  ];
}

function plainHeaderChanges(draft: Draft, stored: Provider | undefined): Change[] {
  if (!draft.headers) return [];
  const names = draft.headers.map((header) => header.name);
  const removed = Object.keys(stored?.headers ?? {}).filter((name) => !names.includes(name));
  const plain = draft.headers.filter(({ name, secret }) => !secret && !isCredentialName(name));
  return [
    ...removed.map((name): Change => [['headers', name], undefined]),
    ...plain.map(({ name, value = '' }): Change => [['headers', name], escapeLiteral(value)]),
  ];
}

/** Touches only the entries that come or go, so the others keep their fields, and broken ones stay to be mended. */
function withModels(text: string, draft: Draft, stored: Provider | undefined, written: unknown): string {
  const wanted = new Set(draft.models);
  const idOf = (entry: unknown): string => (entry as Model | null)?.id ?? '';
  const shown = new Set(draft.mode === 'edit' ? stored?.models.map(idOf) : []);
  const added = wanted.difference(new Set(Array.isArray(written) ? written.map(idOf) : []));
  const keep = (entry: unknown): boolean => wanted.has(idOf(entry)) || !shown.has(idOf(entry));
  return editList(
    text,
    'models',
    keep,
    [...added].map((id) => ({ id })),
  );
}

/** A gateway's file with the draft applied. `secrets` sets the references that stand for its secrets. */
export function applyDraft(
  path: string,
  text: string,
  draft: Draft,
  stored: Provider | undefined,
  secrets: Change[],
): string {
  const { models } = parseDocument(path, text);
  const edited = editDocument(text, [
    [['baseUrl'], draft.baseUrl],
    [['api'], draft.api ?? stored?.api ?? DEFAULT_API_KIND],
    ...plainHeaderChanges(draft, stored),
    ...secrets,
  ]);
  return withModels(edited, draft, stored, models);
}
