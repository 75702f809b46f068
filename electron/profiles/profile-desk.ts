import type { ParsedInputOf } from '../../shared/contract.ts';
import { withoutUndefined } from '../../shared/fields.ts';
import { PierError } from '../../shared/problem.ts';
import type { ProfileDraft } from '../../shared/profile.ts';
import { TEMPLATES } from '../../shared/profile-templates.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Conversations } from '../conversations/conversations.ts';
import type { Spares } from '../conversations/spares.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { SettingsFile } from '../home/preferences.ts';
import { type Errands, unstoredProfile } from '../launch/errands.ts';
import type { Supervisor } from '../launch/supervisor.ts';
import { agreeToNewHeaders } from '../mcp/header-variables.ts';
import type { QuickPrompt } from '../quick/quick-prompt.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { profileCommands } from '../trust/profile-code.ts';
import type { Trust } from '../trust/trust.ts';
import type { Ledger } from '../usage/ledger.ts';
import { askDefaultModel } from './default-model.ts';
import type { ProfileEditor, TableField } from './profile-editor.ts';
import type { Profile } from './profile-file.ts';
import type { ProfileStore } from './profile-store.ts';

interface Parts {
  home: Home;
  settings: SettingsFile;
  gateways: GatewayStore;
  profiles: ProfileStore;
  editor: ProfileEditor;
  secrets: Secrets;
  trust: Trust;
  errands: Errands;
  supervisor: Supervisor;
  spares: Spares;
  conversations: Conversations;
  quick: QuickPrompt;
  ledger: Ledger;
}

function withServersOn(profile: Profile): Profile {
  const servers = Object.entries(profile.mcp).map(([name, server]) => [name, { ...server, enabled: true }]);
  return { ...profile, mcp: Object.fromEntries(servers) };
}

/** Changes to profiles, with all that they mean for the rest of Pier. */
export class ProfileDesk {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  requireFree(name: string): void {
    this.#parts.editor.requireFree(name);
  }

  async add({ template, ...fields }: ParsedInputOf<'profiles.add'>): Promise<void> {
    const { name, pi } = fields;
    this.requireFree(name);
    const model = fields.model ?? (await this.defaultModel(unstoredProfile({ pi: pi ?? undefined })));
    const chosen = withoutUndefined(fields);
    await this.addAgreed({ ...(template && TEMPLATES[template].fields), ...chosen, name, model });
  }

  /** For a draft whose commands the user has seen. */
  async addAgreed(draft: ProfileDraft): Promise<void> {
    const { editor, profiles } = this.#parts;
    await this.adding(draft.name, async () => {
      await editor.add(draft);
      await this.#agreeToChanges(unstoredProfile(), profiles.get(draft.name));
    });
  }

  /** The first profile becomes the default, and no later one displaces it by sorting before it. */
  async adding<T>(name: string, write: () => Promise<T>): Promise<T> {
    const result = await this.#keepingDefault((current) => (current === TOUR ? name : current), write);
    this.#parts.quick.leaveTour();
    return result;
  }

  async edit(draft: ProfileDraft): Promise<void> {
    const { editor, profiles } = this.#parts;
    const before = profiles.get(draft.name);
    const model = draft.model === null ? await this.defaultModel(before) : draft.model;
    await editor.edit({ ...draft, model });
    await this.#agreeToChanges(before, profiles.get(draft.name));
  }

  /** The user typed these commands and references. One that was in the file already may be someone else's. */
  async #agreeToChanges(before: Profile, after: Profile): Promise<void> {
    const { trust, secrets } = this.#parts;
    // Ticking a server's box is not typing what it runs or sends.
    const [old, saved] = [withServersOn(before), withServersOn(after)];
    const known = profileCommands(old).map(({ id }) => id);
    for (const reviewable of profileCommands(saved)) if (!known.includes(reviewable.id)) await trust.accept(reviewable);
    await agreeToNewHeaders(secrets, old, saved);
  }

  defaultModel(profile: Profile): Promise<string> {
    return askDefaultModel(this.#parts.errands, this.#parts.gateways, profile);
  }

  async pinModel(profile: Profile): Promise<string> {
    const model = await this.defaultModel(profile);
    await this.#parts.editor.edit({ name: profile.name, model });
    return model;
  }

  removeTable(name: string, field: TableField, key: string): Promise<string> {
    return this.#parts.editor.removeTable(name, field, key);
  }

  duplicate(from: string, name: string): Promise<void> {
    return this.#keepingDefault(
      (current) => current,
      () => this.#parts.editor.duplicate(from, name),
    );
  }

  rename(from: string, name: string): Promise<void> {
    const { editor, ledger } = this.#parts;
    editor.requireFree(name, from);
    return this.#keepingDefault(
      (current) => (current === from ? name : current),
      () => this.atRest(from, () => editor.rename(from, name).then(() => ledger.rename(from, name))),
    );
  }

  async delete(name: string): Promise<{ token: string; conversations: number }> {
    const conversations = this.countConversations(name);
    return { token: await this.atRest(name, () => this.#parts.editor.delete(name)), conversations };
  }

  countConversations(name: string): number {
    return listFolder(this.#parts.home.sessions(name)).filter((file) => file.endsWith('.jsonl')).length;
  }

  async #keepingDefault<T>(choose: (current: string) => string, change: () => Promise<T>): Promise<T> {
    const { settings, profiles } = this.#parts;
    const { value, problem } = settings.read();
    const profile = choose(profiles.preferred(value.profile));
    const result = await change();
    if (!problem && profile !== value.profile) await settings.update(() => ({ profile }));
    return result;
  }

  /** Its folder can move only while no pi is using it. */
  atRest<T>(name: string, work: () => Promise<T>): Promise<T> {
    const { conversations, supervisor, spares, quick } = this.#parts;
    return spares.without(name, async () => {
      if (conversations.running.some(({ profile }) => profile === name) || supervisor.hasLent(name)) {
        const hint = 'Wait for its turn to end, or stop it, and leave any `pier pi` that uses it.';
        throw new PierError({ code: 'conflict', message: `The profile “${name}” is in use.`, hint });
      }
      quick.leave(name);
      await conversations.close(name);
      return work().finally(() => conversations.changed.emit());
    });
  }
}
