import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import type { ProfileDraft } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { FORMAT, listFolder, readText, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { Trash } from '../home/trash.ts';
import type { Installs } from '../installs/installs.ts';
import { Serial } from '../platform/async.ts';
import { refuseDeviceName } from '../platform/device-names.ts';
import { moveSync } from '../platform/move.ts';
import { realFolder } from '../platform/paths.ts';
import { refuseLocalLimits } from '../remote/only-here.ts';
import type { Keychain } from '../secrets/keychain.ts';
import { deleteUnusedKeys } from '../secrets/unused-keys.ts';
import { accountsIn, newAccount } from './entries.ts';
import { requireModel } from './models.ts';
import { applyDraft } from './profile-draft.ts';
import { parseProfile } from './profile-file.ts';
import type { ProfileStore } from './profile-store.ts';
import { requireNewPaths } from './resource-paths.ts';
import { parseToml, patchToml, type TomlTable } from './toml.ts';

/** What belongs to the profile's past and not to its definition. A copied sign-in would sign one of the two out. */
const NOT_COPIED = ['agent', 'sessions', 'profile.toml', 'deployed.json', 'verified.json'];

/** The fields that hold a table for each server or tool. */
export type TableField = 'mcp' | 'http_tools';

interface Parts {
  home: Home;
  profiles: ProfileStore;
  gateways: GatewayStore;
  installs: Installs;
  keychain: Keychain;
  trash: Trash;
}

/** Writes a profile: its secrets to the keychain, and the rest to its folder. */
export class ProfileEditor {
  readonly #parts: Parts;
  readonly #changes = new Serial();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add(draft: ProfileDraft): Promise<void> {
    return this.#change(() => {
      this.requireFree(draft.name);
      return this.#write({ ...draft, permissions: draft.permissions ?? 'ask' }, `format = ${FORMAT}\n`);
    });
  }

  edit(draft: ProfileDraft): Promise<void> {
    return this.#change(() => this.#write(draft, this.#textOf(draft.name)));
  }

  duplicate(from: string, name: string): Promise<void> {
    const { home, keychain } = this.#parts;
    return this.#change(async () => {
      this.requireFree(name);
      let text = this.#textOf(from);
      for (const account of accountsIn(text)) {
        const [, field = '', origin = ''] = /([^/]*)@(.*)/.exec(account) ?? [];
        const copy = newAccount(field, origin);
        const secret = await keychain.read(account, true);
        if (secret === undefined) continue; // Left shared, it works once the keychain does.
        await keychain.write(copy, secret);
        text = text.replace(account, () => copy);
      }
      for (const entry of listFolder(home.profileFolder(from)).filter((file) => !NOT_COPIED.includes(file))) {
        cpSync(join(home.profileFolder(from), entry), join(home.profileFolder(name), entry), { recursive: true });
      }
      await writeText(home.profileFile(name), text);
    });
  }

  /** No pi of the profile may be running. */
  rename(from: string, name: string): Promise<void> {
    const { home } = this.#parts;
    return this.#change(async () => {
      this.#textOf(from);
      this.requireFree(name, from);
      moveSync(home.profileFolder(from), home.profileFolder(name));
    });
  }

  /** No pi of the profile may be running. Returns the token that undoes it. */
  delete(name: string): Promise<string> {
    const { home, profiles, trash } = this.#parts;
    return this.#change(async () => {
      const accounts = accountsIn(this.#textOf(name));
      const onPurged = (): Promise<void> => deleteUnusedKeys(this.#parts, accounts);
      return trash.put({ path: home.profileFolder(name), onRestored: () => profiles.changed.emit(), onPurged });
    });
  }

  /** Its secrets stay in the keychain for as long as the token that is returned can undo it. */
  removeTable(name: string, field: TableField, key: string): Promise<string> {
    const { home, trash } = this.#parts;
    const path = home.profileFile(name);
    const swap = (table: unknown): Promise<unknown> =>
      this.#change(async () => {
        const text = this.#textOf(name);
        const document = parseToml(path, text, { section: 'profiles', id: name });
        const { [key]: present, ...others } = (document[field] ?? {}) as TomlTable;
        if (present && table) {
          const message = `There is another ${field === 'mcp' ? 'MCP server' : 'tool'} “${key}” by now.`;
          throw new PierError({ code: 'conflict', message, hint: 'Remove that first, and then undo again.' });
        }
        const tables = table ? { ...others, [key]: table } : others;
        document[field] = Object.keys(tables).length > 0 ? tables : undefined;
        await writeText(path, patchToml(text, document));
        return present;
      });
    return swap(undefined).then((table) =>
      trash.put({
        onRestored: async () => void (await swap(table)),
        onPurged: () => deleteUnusedKeys(this.#parts, accountsIn(JSON.stringify(table ?? ''))),
      }),
    );
  }

  /** Two of the three platforms' file systems ignore case. */
  requireFree(name: string, except?: string): void {
    const { home, profiles } = this.#parts;
    refuseDeviceName(name, 'name');
    const twin = profiles.names().find((other) => other !== except && other.toLowerCase() === name.toLowerCase());
    const isInTheWay = except && except.toLowerCase() !== name.toLowerCase() && existsSync(home.profileFolder(name));
    if (twin === undefined && !isInTheWay) return;
    const message = twin ? `There is already a profile “${twin}”.` : `${home.profileFolder(name)} is in the way.`;
    throw new PierError({ code: 'conflict', message, hint: 'Choose another name.', field: 'name' });
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    return this.#changes.run(work).finally(() => this.#parts.profiles.changed.emit());
  }

  #textOf(name: string): string {
    if (name === TOUR)
      throw new PierError({ code: 'forbidden', message: 'The Tour is built in.', hint: 'Add a profile of your own.' });
    const text = readText(this.#parts.home.profileFile(name));
    if (text === undefined) this.#parts.profiles.get(name); // Throws, naming the profiles.
    return text ?? '';
  }

  async #write(draft: ProfileDraft, before: string): Promise<void> {
    const { home, gateways, installs, keychain } = this.#parts;
    const { name } = draft;
    const path = home.profileFile(name);
    const stored = parseToml(path, before, { section: 'profiles', id: name });
    requireNewPaths(home.profileFolder(name), stored, draft);
    const { document, secrets } = applyDraft(stored, draft);
    const text = patchToml(before, document);

    // Only what the draft touches is checked, so that one thing can be mended while another is still wrong.
    const profile = parseProfile(name, path, text);
    const models = [
      (draft.model ?? draft.gateways) && profile.model,
      ...(draft.cycle_models ?? []),
      ...(draft.fallback_models ?? []),
    ];
    for (const model of models) if (model) requireModel(gateways, profile, model);
    if (draft.ssh ?? draft.guard ?? draft.sandbox) refuseLocalLimits(profile);
    if (profile.cwd && !profile.ssh && (draft.cwd || draft.ssh === null)) realFolder(profile.cwd);
    if (draft.pi) await installs.resolve(draft.pi);

    for (const [account, secret] of secrets) await keychain.write(account, secret);
    try {
      for (const kind of ['instructions', 'base_prompt'] as const) {
        const words = draft[kind];
        if (words?.trim()) await writeText(home.instructionsFile(name, kind), words);
        else if (words !== undefined) rmSync(home.instructionsFile(name, kind), { force: true });
      }
      await writeText(path, text);
    } catch (error) {
      await deleteUnusedKeys(this.#parts, [...secrets.keys()]);
      throw error;
    }
    await deleteUnusedKeys(this.#parts, accountsIn(before));
  }
}
