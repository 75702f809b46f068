import { homedir } from 'node:os';
import type { Target } from '../../shared/conversation.ts';
import type { Prompt } from '../../shared/prompt.ts';
import { nameRemoteFolder, splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { QuickState } from '../../shared/topics.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Changes } from '../changes/changes.ts';
import type { Conversations } from '../conversations/conversations.ts';
import type { Spares } from '../conversations/spares.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import type { RecentsFile, SettingsFile } from '../home/preferences.ts';
import type { Choice, Launch, Planner } from '../launch/planner.ts';
import { isWithin, realFolder } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { scratchFolderOf, workingFolder } from '../remote/folders.ts';
import { WorktreeChoice } from './worktree-choice.ts';

const MAX_RECENT_FOLDERS = 20;
const PREPARE_EVERY_MS = 1000;

interface Parts {
  home: Home;
  settings: SettingsFile;
  recents: RecentsFile;
  profiles: ProfileStore;
  planner: Planner;
  spares: Spares;
  conversations: Conversations;
  changes: Changes;
  log: Log;
}

/** A profile's folder is as the user wrote it, and may not exist. */
function realFolderIfAny(written: string): string | undefined {
  try {
    return realFolder(written);
  } catch {
    return undefined;
  }
}

/** What the quick prompt shows and will start. It lives here so that its window can be reloaded with nothing lost. */
export class QuickPrompt {
  readonly changed = new Signal();
  readonly #parts: Parts;
  readonly #worktree: WorktreeChoice;
  #choice: Partial<Target> = {};
  #shown: string | undefined;
  #last: string | undefined;
  #draft = '';
  #preparedAt = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#worktree = new WorktreeChoice(parts.changes.worktrees, parts.log);
    parts.changes.changed.subscribe(() => this.changed.emit());
  }

  get state(): QuickState {
    const { home, profiles, recents, conversations, changes } = this.#parts;
    const { profile, ...chosen } = this.#currentChoice();
    const defaults = profiles.view(profile);
    const scratchFolder = scratchFolderOf(home, defaults);
    const { folders, conversation: lastStored } = recents.read().value;
    const written = chosen.cwd ?? defaults.cwd ?? scratchFolder;
    const cwd = defaults.ssh ? nameRemoteFolder(defaults.ssh.host, written) : written;
    const real = splitRemoteFolder(cwd) ? undefined : realFolderIfAny(cwd);
    const folder = real ? changes.describeFolder(real) : undefined;
    return {
      target: {
        profile,
        model: chosen.model ?? defaults.model,
        cwd,
        thinking: chosen.thinking,
        permissions: chosen.permissions ?? defaults.permissions,
      },
      worktree: folder?.isInGit ? { isChosen: this.#worktree.isChosen, isFolderBusy: folder.isBusy } : undefined,
      conversation: this.#shown,
      last: [this.#last, lastStored].find((id) => id && conversations.exists(id)),
      draft: this.#draft,
      folders,
      scratchFolder,
      userHome: homedir(),
    };
  }

  /** A conversation keeps its profile and folder, so choosing either leads to an empty prompt. */
  choose({ profile, cwd, ...rest }: Partial<Target>): void {
    if (profile !== undefined) this.#chooseProfile(profile);
    if (cwd !== undefined) this.#chooseFolder(cwd);
    if (profile !== undefined || cwd !== undefined) this.#shown = undefined;
    Object.assign(this.#choice, rest);
    this.changed.emit();
    this.prepare();
  }

  chooseWorktree(isChosen: boolean): void {
    if (isChosen) this.#worktree.isChosen = true;
    else this.#worktree.clear();
    this.changed.emit();
  }

  /** Typing a first prompt is the time to replace a spare that has gone stale. */
  type(draft: string): void {
    this.#draft = draft;
    if (draft && !this.#shown && Date.now() - this.#preparedAt > PREPARE_EVERY_MS) this.prepare();
  }

  /** Someone who has just made a profile has finished with the Tour. */
  leaveTour(): void {
    if (this.#choice.profile === TOUR) this.#choice = {};
    this.changed.emit();
  }

  /** For a profile that is about to move or go. */
  leave(profile: string): void {
    if (this.#choice.profile === profile) this.#choice = {};
    if (this.#parts.conversations.open.some((open) => open.id === this.#shown && open.profile === profile))
      this.open(undefined);
  }

  /** A mode or a worktree is chosen for one conversation, and is not left on for another. */
  open(conversation: string | undefined): void {
    this.#choice.permissions = undefined;
    this.#worktree.clear();
    this.#last = conversation ?? this.#last;
    this.#shown = conversation;
    this.changed.emit();
  }

  prepare(): void {
    this.#preparedAt = Date.now();
    this.#parts.spares.expect('quick', this.#currentChoice());
  }

  /** Whatever is wrong before pi is involved is thrown, so the prompt stays in its box. */
  async start(prompt: Prompt): Promise<void> {
    const { conversations, log } = this.#parts;
    const choice = this.#currentChoice();
    const { launch, folder } = await this.#plan(choice);
    const conversation = conversations.create(launch, () => {
      this.prepare();
      this.#remember(conversation.id, { path: folder, profile: conversation.profile });
    });
    if (choice.permissions) conversations.configure(conversation, { permissions: choice.permissions }).catch(log);
    if (choice.thinking) conversation.configure({ thinking: choice.thinking });
    void conversation.run({ prompt, canApprove: true }, launch);
    this.open(conversation.id);
  }

  /** Reopens on a turn that waits for the user, runs or is unread. The one shown last comes first among equals. */
  beforeShow(): void {
    if (this.#draft) return; // It was typed for what is shown.
    const urgency = { 'needs-you': 3, working: 2, unread: 2, idle: 0 };
    const [first] = this.#parts.conversations.open
      .filter((conversation) => !conversation.turn?.request.owner)
      .map(({ summary }) => ({ ...summary, rank: urgency[summary.state] }))
      .filter(({ rank }) => rank > 0)
      .sort(
        (a, b) =>
          b.rank - a.rank || Number(b.id === this.#last) - Number(a.id === this.#last) || b.updatedAt - a.updatedAt,
      );
    this.open(first?.id);
  }

  /** Clears a finished conversation now, so that it does not flash up when the window next appears. */
  afterHide(): void {
    const shown = this.#parts.conversations.open.find(({ id }) => id === this.#shown);
    if (!this.#draft && (shown?.summary.state ?? 'idle') === 'idle') this.open(undefined);
  }

  /** `folder` is the one that the user chose, even if the launch is in a worktree of it. */
  async #plan(choice: Choice): Promise<{ launch: Launch; folder: string }> {
    const planIn = (cwd?: string): Promise<Launch> => this.#parts.planner.plan({ ...choice, cwd, canAsk: true }, true);
    if (this.#worktree.isChosen && this.state.worktree) {
      const folder = realFolder(this.state.target.cwd);
      return { launch: await this.#worktree.plan(folder, planIn), folder };
    }
    const launch = await planIn(choice.cwd);
    return { launch, folder: launch.plan.cwd };
  }

  #chooseProfile(profile: string): void {
    const { profiles, settings, log } = this.#parts;
    if (!profiles.names().includes(profile)) profiles.get(profile); // Throws, naming the profiles.
    const { cwd, ssh } = profiles.view(profile);
    const isOnItsMachine = splitRemoteFolder(this.#choice.cwd ?? '')?.host === ssh?.host;
    const keepsFolder = cwd === undefined && isOnItsMachine && this.#choice.cwd !== this.state.scratchFolder;
    this.#choice = { profile, cwd: keepsFolder ? this.#choice.cwd : undefined, permissions: this.#choice.permissions };
    // The Tour is a visit, and never becomes the default of `pier run` or of the next start.
    if (profile !== TOUR) settings.update(() => ({ profile })).catch(log);
  }

  #chooseFolder(written: string): void {
    const { home, profiles, recents } = this.#parts;
    const { scratchFolder, target } = this.state;
    const lastUsedWith = (cwd: string): string => {
      const profile = recents.read().value.folders.find(({ path }) => path === cwd)?.profile;
      return profile && profiles.names().includes(profile) ? profile : target.profile;
    };
    // A scratch folder is made at its first use.
    const cwd =
      written === scratchFolder ? written : workingFolder(home, profiles.view(lastUsedWith(written)), written);
    const profile = lastUsedWith(cwd);
    Object.assign(this.#choice, { cwd }, profile !== target.profile && { profile, model: undefined });
  }

  #currentChoice(): Choice {
    const { profiles, settings } = this.#parts;
    return { ...this.#choice, profile: profiles.preferred(this.#choice.profile ?? settings.read().value.profile) };
  }

  #remember(conversation: string, folder: { path: string; profile: string }): void {
    const { home, profiles, recents, log } = this.#parts;
    const isPiersOwn =
      folder.path === scratchFolderOf(home, profiles.view(folder.profile)) || isWithin(home.worktrees, folder.path);
    recents
      .update(({ folders }) => ({
        conversation,
        folders: isPiersOwn
          ? folders
          : [folder, ...folders.filter(({ path }) => path !== folder.path)].slice(0, MAX_RECENT_FOLDERS),
      }))
      .catch(log);
  }
}
