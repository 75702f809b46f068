import type { JSONPath } from 'jsonc-parser';
import type { ParsedInputOf } from '../../shared/contract.ts';
import { isCredentialName } from '../../shared/credentials.ts';
import { DEFAULT_API_KIND } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import { readText, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { EMPTY_DOCUMENT, editDocument, parseDocument } from '../home/jsonc.ts';
import { Serial } from '../platform/async.ts';
import type { Keychain } from '../secrets/keychain.ts';
import { escapeLiteral, keychainAccount, keychainReference, parseStoredValue } from '../secrets/references.ts';
import { isSecretHeader } from '../secrets/slots.ts';
import type { Gateway, GatewayStore } from './gateway-store.ts';
import type { Provider } from './provider.ts';

type Draft = ParsedInputOf<'gateways.save'>;
type Change = [JSONPath, unknown];

/** A secret of the gateway as it is to be: newly typed, kept as it is stored, or with neither, absent. */
interface SecretField {
  path: string[];
  typed?: string;
  kept?: string;
}

function secretFields(draft: Draft, stored: Provider | undefined): SecretField[] {
  const storedHeaders = stored?.headers ?? {};
  const headers =
    draft.headers?.filter(({ name, secret }) => secret || isCredentialName(name)) ??
    Object.keys(storedHeaders).flatMap((name) =>
      isSecretHeader(name, storedHeaders[name] ?? '') ? [{ name, value: undefined }] : [],
    );
  return [
    { path: ['apiKey'], typed: draft.key ?? undefined, kept: draft.key === undefined ? stored?.apiKey : undefined },
    ...headers.map(({ name, value }) => {
      if (value === undefined && storedHeaders[name] === undefined) throw missingValue(name);
      return { path: ['headers', name], typed: value, kept: value === undefined ? storedHeaders[name] : undefined };
    }),
  ];
}

function missingValue(header: string): PierError {
  return new PierError({
    code: 'invalid',
    message: `The header ${header} has no value.`,
    hint: 'Enter one.',
    field: 'headers',
  });
}

function plainHeaderChanges(draft: Draft, stored: Provider | undefined): Change[] {
  if (!draft.headers) return [];
  const names = draft.headers.map((header) => header.name);
  const removed = Object.keys(stored?.headers ?? {}).filter((name) => !names.includes(name));
  const plain = draft.headers.filter(({ name, secret }) => !secret && !isCredentialName(name));
  return [
    ...removed.map((name): Change => [['headers', name], undefined]),
    ...plain.map(({ name, value }): Change => {
      if (value === undefined) throw missingValue(name);
      return [['headers', name], escapeLiteral(value)];
    }),
  ];
}

/** Touches only the entries that come or go, so the others keep their fields and comments, and so do broken ones. */
function modelChanges(draft: Draft, stored: Provider | undefined, written: unknown): Change[] {
  const wanted = new Set(draft.models);
  if (!Array.isArray(written)) return [[['models'], [...wanted].map((id) => ({ id }))]];
  const ids: unknown[] = written.map((model) => model?.id);
  const dropped = new Set<unknown>(
    draft.mode === 'edit' ? stored?.models.map(({ id }) => id).filter((id) => !wanted.has(id)) : [],
  );
  return [
    ...ids.flatMap((id, index): Change[] => (dropped.has(id) ? [[['models', index], undefined]] : [])).reverse(),
    ...[...wanted.difference(new Set(ids))].map((id): Change => [['models', -1], { id }]),
  ];
}

function accountsOf(provider: Provider | undefined): string[] {
  return [provider?.apiKey ?? '', ...Object.values(provider?.headers ?? {})]
    .map(parseStoredValue)
    .flatMap((value) => (value.kind === 'keychain' ? [value.account] : []));
}

/** Writes a gateway: its secrets to the keychain, and the rest, with references to them, to its file. */
export class GatewayEditor {
  readonly #home: Home;
  readonly #store: GatewayStore;
  readonly #keychain: Keychain;
  readonly #saves = new Serial();

  constructor(home: Home, store: GatewayStore, keychain: Keychain) {
    this.#home = home;
    this.#store = store;
    this.#keychain = keychain;
  }

  save(draft: Draft): Promise<Gateway> {
    return this.#saves.run(async () => {
      const { id } = draft;
      const stored = this.#storedProvider(draft);
      const path = this.#home.gatewayFile(id);
      const text = readText(path) ?? EMPTY_DOCUMENT;
      const secrets = secretFields(draft, stored);
      for (const secret of secrets) this.#requireSameOrigin(secret, draft, stored);

      const changes: Change[] = [
        [['baseUrl'], draft.baseUrl],
        [['api'], draft.api ?? stored?.api ?? DEFAULT_API_KIND],
        ...plainHeaderChanges(draft, stored),
      ];
      for (const secret of secrets) changes.push([secret.path, await this.#storeSecret(secret, draft)]);
      await writeText(
        path,
        editDocument(text, [...changes, ...modelChanges(draft, stored, parseDocument(path, text).models)]),
      );

      const saved = this.#store.find(id) as Gateway;
      // A file that was copied by hand may refer to another gateway's entry, which is not this one's to delete.
      const unused = accountsOf(stored).filter(
        (account) => account.startsWith(`${id}/`) && !readText(path)?.includes(keychainReference(account)),
      );
      for (const account of unused) await this.#keychain.remove(account);
      this.#store.changed.emit();
      return saved;
    });
  }

  #storedProvider({ id, mode }: Draft): Provider | undefined {
    // pi and two of the three platforms' file systems ignore case.
    const twin = [TOUR, ...this.#store.list().map((gateway) => gateway.id)].find(
      (other) => other.toLowerCase() === id.toLowerCase(),
    );
    if (twin === undefined) return undefined;
    if (mode !== 'add' && twin === id && id !== TOUR) return this.#store.provider(id);
    throw new PierError({
      code: 'conflict',
      message: `There is already a gateway “${twin}”.`,
      hint: 'Choose another name.',
      field: 'id',
    });
  }

  #requireSameOrigin({ path, kept }: SecretField, draft: Draft, stored: Provider | undefined): void {
    if (kept === undefined || !stored) return;
    const value = parseStoredValue(kept);
    const from = value.kind === 'keychain' ? value.origin : new URL(stored.baseUrl).origin;
    const to = new URL(draft.baseUrl).origin;
    if (from === to) return;
    const [, header] = path;
    throw new PierError({
      code: 'key',
      message: `The stored ${header ? `header ${header}` : 'key'} belongs to ${from}, and is not sent to ${to}.`,
      hint: 'Enter it again to use it there, or remove it.',
      field: header ? 'headers' : 'key',
    });
  }

  /** Returns what is to stand in the file. A secret that was written there by hand moves to the keychain. */
  async #storeSecret({ path, typed, kept }: SecretField, draft: Draft): Promise<string | undefined> {
    const value = kept === undefined ? undefined : parseStoredValue(kept);
    const secret = typed ?? (value?.kind === 'literal' ? value.text : undefined);
    if (secret === undefined) return kept;
    const account = keychainAccount(draft.id, path.join('.'), new URL(draft.baseUrl).origin);
    await this.#keychain.write(account, secret);
    // With no keychain to move it to, the file holds the only lasting copy.
    return kept !== undefined && this.#keychain.isInMemoryOnly(account) ? kept : keychainReference(account);
  }
}
