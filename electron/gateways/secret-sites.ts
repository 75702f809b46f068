import type { JSONPath } from 'jsonc-parser';
import { type Fields, fieldsOf, isFields } from '../../shared/fields.ts';
import { originOf } from '../../shared/links.ts';
import { isSecretHeader } from '../secrets/slots.ts';
import { OVERRIDE_FIELDS } from './provider.ts';

/** A place in a gateway's file where a secret stands, or a reference to one. */
export interface SecretSite {
  path: JSONPath;
  /** Stays the same when models before it come or go. */
  field: string;
  header?: string;
  text: string;
  origin: string;
}

type Holder = [path: JSONPath, prefix: string, fields: unknown];

function holdersIn(document: Fields): Holder[] {
  const modelsIn = (list: string): Holder[] =>
    (Array.isArray(document[list]) ? document[list] : []).map((model, index) => [
      [list, index],
      `models.${encodeURIComponent(`${model?.id}`)}.`,
      model,
    ]);
  return [
    [[], '', document],
    ...modelsIn('models'),
    ...modelsIn('removedModels'),
    ...OVERRIDE_FIELDS.flatMap((field) =>
      Object.entries(fieldsOf(document[field])).map(
        ([id, override]): Holder => [[field, id], `${field}.${encodeURIComponent(id)}.`, override],
      ),
    ),
  ];
}

/** Reads the file as written, so that a secret is found even in a model that is left out for a fault. */
export function secretSites(document: Fields): SecretSite[] {
  return holdersIn(document).flatMap(([path, prefix, holder]) => {
    if (!isFields(holder) || !(holder.headers || holder.apiKey)) return [];
    const origin = originOf(holder.baseUrl) || originOf(document.baseUrl);
    const sites: SecretSite[] = Object.entries(fieldsOf(holder.headers)).flatMap(([header, text]) =>
      typeof text === 'string' && isSecretHeader(header, text)
        ? { path: [...path, 'headers', header], field: `${prefix}headers.${header}`, header, text, origin }
        : [],
    );
    const text = holder.apiKey;
    return typeof text === 'string'
      ? [{ path: [...path, 'apiKey'], field: `${prefix}apiKey`, text, origin }, ...sites]
      : sites;
  });
}

/** Works on a file that cannot be parsed, too. */
export function keychainAccountsIn(text: string): string[] {
  return text.match(/(?<="\{keychain:)[^"]+(?=\}")/g) ?? [];
}
