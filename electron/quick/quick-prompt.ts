import { homedir } from 'node:os';
import type { Target } from '../../shared/conversation.ts';
import type { QuickState } from '../../shared/topics.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Conversations } from '../conversations/conversations.ts';
import type { Spares } from '../conversations/spares.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import type { RecentsFile, SettingsFile } from '../home/preferences.ts';
import type { Choice, Planner } from '../launch/planner.ts';
import { realFolder } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';

const MAX_RECENT_FOLDERS = 20;

interface Parts {
  home: Home;
  settings: SettingsFile;
  recents: RecentsFile;
  profiles: ProfileStore;
  planner: Planner;
  spares: Spares;
  conversations: Conversations;
  log: Log;
}

/** What the quick prompt shows and will start. It lives here so that its window can be reloaded with nothing lost. */
export class QuickPrompt {
  readonly changed = new Signal();
  readonly #parts: Parts;
  #choice: Partial<Target> = {};
  #shown: string | undefined;
  #last: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get state(): QuickState {
    const { home, profiles, recents } = this.#parts;
    const { profile, ...chosen } = this.#currentChoice();
    const defaults = profiles.view(profile);
    const scratchFolder = home.scratchFolder(profile);
    const { folders, conversation: lastStored } = recents.read().value;
    return {
      target: {
        profile,
        model: chosen.model ?? defaults.model,
        cwd: chosen.cwd ?? defaults.cwd ?? scratchFolder,
        permissions: chosen.permissions ?? defaults.permissions,
      },
      conversation: this.#shown,
      last: this.#last ?? lastStored,
      folders,
      scratchFolder,
      userHome: homedir(),
    };
  }

  /** A conversation keeps its profile and folder, so choosing either leads to an empty prompt. */
  choose({ profile, cwd, ...rest }: Partial<Target>): void {
    const { profiles, recents, settings, log } = this.#parts;
    // A scratch folder is made when it is first used.
    const folder = cwd === undefined || cwd === this.state.scratchFolder ? cwd : realFolder(cwd);
    const remembered = recents.read().value.folders.find(({ path }) => path === folder)?.profile;
    const chosen = profile ?? profiles.names().find((name) => name === remembered);
    if (chosen !== undefined && (profile !== undefined || chosen !== this.#currentChoice().profile)) {
      if (!profiles.names().includes(chosen)) profiles.get(chosen); // Throws, naming the profiles.
      const keepsFolder = profiles.view(chosen).cwd === undefined && this.#choice.cwd !== this.state.scratchFolder;
      this.#choice = { profile: chosen, cwd: keepsFolder ? this.#choice.cwd : undefined };
      // The Tour is a visit, and never becomes the default of `pier run` or of the next start.
      if (chosen !== TOUR) settings.update(() => ({ profile: chosen })).catch(log);
    }
    this.#choice = { ...this.#choice, ...rest, cwd: folder ?? this.#choice.cwd };
    if (profile !== undefined || folder !== undefined) this.#shown = undefined;
    this.changed.emit();
    this.prepare();
  }

  /** Someone who has just made a profile has finished with the Tour. */
  leaveTour(): void {
    if (this.#choice.profile === TOUR) this.#choice = {};
    this.changed.emit();
  }

  open(conversation: string | undefined): void {
    this.#last = conversation ?? this.#last;
    this.#shown = conversation;
    this.changed.emit();
  }

  prepare(): void {
    this.#parts.spares.expect('quick', this.#currentChoice());
  }

  /** Whatever is wrong before pi is involved is thrown, so the prompt stays in its box. */
  async start(prompt: string): Promise<void> {
    const { planner, conversations } = this.#parts;
    const choice = this.#currentChoice();
    const launch = await planner.plan(choice, true);
    const conversation = conversations.create(launch, () => {
      this.prepare();
      this.#remember(conversation.id, { path: conversation.cwd, profile: conversation.profile });
    });
    conversation.configure({ permissions: choice.permissions });
    void conversation.run({ prompt, canApprove: true }, launch);
    // A looser mode is for the conversation it was chosen for, and is not left on for the next.
    this.#choice.permissions = undefined;
    this.open(conversation.id);
  }

  /** Reopens on a turn that waits for the user, runs or is unread. The one shown last comes first among equals. */
  beforeShow(): void {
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
    if ((shown?.summary.state ?? 'idle') === 'idle') this.open(undefined);
  }

  #currentChoice(): Choice {
    const { profiles, settings } = this.#parts;
    return { ...this.#choice, profile: profiles.preferred(this.#choice.profile ?? settings.read().value.profile) };
  }

  #remember(conversation: string, folder: { path: string; profile: string }): void {
    const { home, recents, log } = this.#parts;
    const isScratch = folder.path === home.scratchFolder(folder.profile);
    recents
      .update(({ folders }) => ({
        conversation,
        folders: isScratch
          ? folders
          : [folder, ...folders.filter(({ path }) => path !== folder.path)].slice(0, MAX_RECENT_FOLDERS),
      }))
      .catch(log);
  }
}
