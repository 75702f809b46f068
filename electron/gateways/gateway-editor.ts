import { PierError } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import { readText, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { EMPTY_DOCUMENT, editDocument } from '../home/jsonc.ts';
import { Serial } from '../platform/async.ts';
import type { Keychain } from '../secrets/keychain.ts';
import { keychainAccount, keychainReference, parseStoredValue } from '../secrets/references.ts';
import { applyDraft, type Change, type Draft, type SecretField, secretFields } from './gateway-draft.ts';
import type { Gateway, GatewayStore } from './gateway-store.ts';
import type { Model, Provider } from './provider.ts';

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
      const secrets = secretFields(draft, stored);
      for (const secret of secrets) this.#requireSameOrigin(secret, draft, stored);
      const references: Change[] = [];
      for (const secret of secrets) references.push([secret.path, await this.#storeSecret(secret, draft)]);

      // Read only now, since the keychain may have kept us waiting while the file was edited.
      const path = this.#home.gatewayFile(id);
      const text = applyDraft(path, readText(path) ?? EMPTY_DOCUMENT, draft, stored, references);
      await writeText(path, text);

      // A file that was copied by hand may refer to another gateway's entry, which is not this one's to delete.
      const unused = accountsOf(stored).filter(
        (account) => account.startsWith(`${id}/`) && !text.includes(keychainReference(account)),
      );
      for (const account of unused) await this.#keychain.remove(account);
      this.#store.changed.emit();
      return this.#store.find(id) as Gateway;
    });
  }

  /** Records a provider of pi's whose credentials stay pi's own, or brings its list of models up to date. */
  saveSignIn(id: string, models: Model[]): Promise<Gateway> {
    return this.#saves.run(async () => {
      if (!this.#store.find(id)?.signIn) this.#storedProvider({ id, mode: 'add' });
      const path = this.#home.gatewayFile(id);
      const listed = models.map(({ baseUrl: _url, api: _api, headers: _headers, ...model }) => model);
      const changes: Change[] = [
        [['credentials'], 'pi'],
        [['models'], listed],
      ];
      await writeText(path, editDocument(readText(path) ?? EMPTY_DOCUMENT, changes));
      this.#store.changed.emit();
      return this.#store.find(id) as Gateway;
    });
  }

  #storedProvider({ id, mode }: Pick<Draft, 'id' | 'mode'>): Provider | undefined {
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
