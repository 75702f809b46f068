import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isCredential } from '../../shared/credentials.ts';
import { headerNameSchema } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import type { Entry } from '../../shared/profile.ts';
import { keychainAccount, keychainReference, parseStoredValue } from '../secrets/references.ts';

// A profile's variables, and its servers' headers and variables, between its file and a window.

export type StoredEntries = Record<string, string>;

/** People write `PORT = 8080`. */
export const storedValueSchema = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String);
export const storedHeadersSchema = z.record(headerNameSchema, storedValueSchema).default({});

/** Stands for the origin of a secret that is handed to the agent, and not sent to a host. */
export const TO_THE_AGENT = 'agent';

export function isSecretEntry(name: string, stored: string): boolean {
  const { kind } = parseStoredValue(stored);
  return kind === 'keychain' || (kind === 'literal' && isCredential(name, stored));
}

export function viewEntries(stored: StoredEntries): Entry[] {
  return Object.entries(stored).map(([name, value]) =>
    isSecretEntry(name, value) ? { name, secret: true } : { name, value, secret: false },
  );
}

/** Each secret gets an account of its own, so that a rename moves none and a failed save replaces none. */
export function newAccount(name: string, origin: string): string {
  return keychainAccount(`profiles/${randomUUID()}`, name.replaceAll('@', ''), origin);
}

export function accountsIn(text: string): string[] {
  return [...text.matchAll(/\{keychain:(profiles\/[^}]+)\}/g)].map(([, account]) => account as string);
}

interface Destination {
  origin: string;
  /** The draft's field, for a problem. */
  field: string;
  /** Gets what is to go into the keychain, by account. */
  secrets: Map<string, string>;
}

/** What is to stand in the file. A plain value is in pi's syntax, and a secret one is taken exactly as typed. */
export function storeEntries(entries: Entry[], stored: StoredEntries, to: Destination): StoredEntries | undefined {
  const refuse = (message: string): PierError =>
    new PierError({ code: 'invalid', message, hint: 'Enter its value.', field: to.field });
  const hide = (name: string, secret: string): string => {
    const account = newAccount(name, to.origin);
    to.secrets.set(account, secret);
    return keychainReference(account);
  };

  const store = ({ name, value, secret }: Entry): string => {
    if (value !== undefined && !secret && !isSecretEntry(name, value)) return value;
    if (value?.trim()) return hide(name, value.trim());
    const kept = value === undefined && Object.hasOwn(stored, name) ? parseStoredValue(stored[name] ?? '') : undefined;
    if (!kept) throw refuse(`${name} has no value.`);
    if (kept.kind === 'keychain' && kept.origin !== to.origin)
      throw refuse(`The stored ${name} belongs to ${kept.origin}, and is not sent to ${to.origin}.`);
    return stored[name] as string;
  };
  return entries.length > 0 ? Object.fromEntries(entries.map((entry) => [entry.name, store(entry)])) : undefined;
}
