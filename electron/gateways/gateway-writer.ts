import type { Fields } from '../../shared/fields.ts';
import { PierError } from '../../shared/problem.ts';
import { readText, writeText } from '../home/files.ts';
import { EMPTY_DOCUMENT, editDocument, parseDocument } from '../home/jsonc.ts';
import { breathe } from '../platform/breathe.ts';
import { keychainAccount, keychainReference, parseStoredValue, type StoredValue } from '../secrets/references.ts';
import { gatewayOwner } from '../secrets/secrets.ts';
import { deleteUnusedKeys } from '../secrets/unused-keys.ts';
import { applyEdit, type Change, type Edit } from './gateway-edit.ts';
import type { GatewayParts } from './gateway-parts.ts';
import { keychainAccountsIn, type SecretSite, secretSites } from './secret-sites.ts';

interface PlannedSecret extends SecretSite {
  value: StoredValue;
  isEntered: boolean;
  /** The same field before the edit. */
  former?: SecretSite;
}

interface Plan {
  before: string;
  after: string;
  secrets: PlannedSecret[];
}

/** A reference may move, since it then waits for the user's agreement. A stored secret has to be entered again. */
function requireSameOrigin({ value, isEntered, former, origin, header }: PlannedSecret): void {
  if (isEntered || !former || former.origin === origin || value.kind === 'variables' || value.kind === 'command')
    return;
  const from = value.kind === 'keychain' ? value.origin : former.origin;
  if (from === origin) return;
  throw new PierError({
    code: 'key',
    message: `The stored ${header ? `header ${header}` : 'key'} belongs to ${from}, and is not sent to ${origin}.`,
    hint: 'Enter it again to use it there, or remove it.',
    field: header ? 'headers' : 'key',
  });
}

/** The one way into a gateway's file: its secrets go to the keychain, and only references to them to the disk. */
export class GatewayWriter {
  readonly #parts: GatewayParts;
  /** The keychain entries of deleted gateways, which an undo would need as they were. */
  readonly #inTrash = new Set<string>();

  constructor(parts: GatewayParts) {
    this.#parts = parts;
  }

  async write(id: string, editOf: (document: Fields) => Edit): Promise<void> {
    const { home, keychain, secrets } = this.#parts;
    let plan = await this.#plan(id, editOf);
    const saved = new Map<string, string>();
    for (const secret of plan.secrets) {
      const { value, isEntered, origin } = secret;
      if (isEntered) await secrets.agree(value, gatewayOwner(id), origin);
      if (value.kind !== 'literal') continue;
      await keychain.write(this.#accountOf(id, secret), value.text);
      saved.set(this.#accountOf(id, secret), value.text);
    }
    // The keychain may have kept us waiting while the file was edited.
    while (this.#read(id) !== plan.before) plan = await this.#plan(id, editOf);

    const references = plan.secrets.flatMap((secret): Change[] => {
      const { path, value, isEntered, former, text } = secret;
      const account = this.#accountOf(id, secret);
      if (value.kind !== 'literal') return [];
      // A key that was written by hand stays until the keychain has it, since the file holds its only lasting copy.
      const isOnlyCopy = saved.get(account) !== value.text || keychain.isInMemoryOnly(account);
      return !isEntered && former?.text === text && isOnlyCopy ? [] : [[path, keychainReference(account)]];
    });
    await writeText(home.gatewayFile(id), editDocument(plan.after, references)).catch(async (error) => {
      await this.#purge(id, [...saved.keys()]);
      throw error;
    });
    await this.#purge(
      id,
      keychainAccountsIn(plan.before).filter((account) => !this.#inTrash.has(account)),
    );
  }

  /** Returns the token that undoes it. */
  discard(id: string): string {
    const { home, trash, gateways } = this.#parts;
    const accounts = keychainAccountsIn(this.#read(id));
    const token = trash.put({
      path: home.gatewayFile(id),
      onRestored: () => {
        for (const account of accounts) this.#inTrash.delete(account);
        gateways.changed.emit();
      },
      onPurged: () => this.#purge(id, accounts),
    });
    for (const account of accounts) this.#inTrash.add(account);
    return token;
  }

  #read(id: string): string {
    return readText(this.#parts.home.gatewayFile(id)) ?? EMPTY_DOCUMENT;
  }

  async #plan(id: string, editOf: (document: Fields) => Edit): Promise<Plan> {
    const { home, gateways } = this.#parts;
    const path = home.gatewayFile(id);
    await breathe();
    const before = this.#read(id);
    const old = parseDocument(path, before);
    const edit = editOf(old);
    await gateways.checker.checkAhead(edit.models ?? edit.addedModels ?? []);
    await breathe();
    const after = applyEdit(before, old, edit);
    await breathe();
    const document = parseDocument(path, after);
    if (!edit.toleratesFaults) gateways.checker.refuseNewFaults(old, document);

    const entered = new Map(edit.entered?.map(([at, value]) => [JSON.stringify(at), value]));
    const formerSites = new Map(secretSites(old).map((site) => [site.field, site]));
    const secrets = secretSites(document).map((site) => {
      const value = entered.get(JSON.stringify(site.path));
      const former = formerSites.get(site.field);
      return { ...site, value: value ?? parseStoredValue(site.text), isEntered: value !== undefined, former };
    });
    secrets.forEach(requireSameOrigin);
    return { before, after, secrets };
  }

  #accountOf(id: string, { field, origin }: SecretSite): string {
    let account = keychainAccount(id, field, origin);
    for (let number = 2; this.#inTrash.has(account); number++)
      account = keychainAccount(id, `${field}~${number}`, origin);
    return account;
  }

  /** An entry that is named after another gateway is that one's to delete. */
  #purge(id: string, accounts: string[]): Promise<void> {
    const own = accounts.filter((account) => account.startsWith(`${id}/`));
    return deleteUnusedKeys(this.#parts, own);
  }
}
