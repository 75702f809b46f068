import type { BundleView } from './bundle.ts';
import type { ConversationSummary, Target } from './conversation.ts';
import type { GatewayView } from './gateway.ts';
import type { Install, Releases } from './install.ts';
import type { Place } from './place.ts';
import type { Problem } from './problem.ts';
import type { ProfileView } from './profile.ts';
import type { ScheduleView } from './schedule-view.ts';
import type { Settings } from './settings.ts';
import type { TrustRecord } from './trust.ts';

export type ProcessState = 'starting' | 'spare' | 'idle' | 'working' | 'stopping';

export interface Status {
  pid: number;
  version: string;
  home: string;
  keychain: 'available' | 'unavailable';
  runningTurns: number;
  /** A warning of what a quit might lose, while the disk refuses it. */
  unsaved?: string;
  processes: { pid: number; profile: string; state: ProcessState }[];
  /** What is wrong with Pier as a whole: the keychain, the hotkey, the settings file. */
  problems: Problem[];
}

export interface RecentFolder {
  path: string;
  profile: string;
}

export interface QuickState {
  target: Target;
  /** For a folder in git: whether the next conversation gets a worktree, and whether a turn is running there. */
  worktree?: { isChosen: boolean; isFolderBusy: boolean };
  conversation?: string;
  last?: string;
  /** What is typed, for a window that has just loaded. Typing alone does not publish it. */
  draft: string;
  folders: RecentFolder[];
  scratchFolder: string;
  userHome: string;
}

/** State that the main process owns. A client reads a topic once, or watches it and gets each new value whole. */
export interface Topics {
  status: Status;
  settings: Settings;
  installs: Install[];
  releases: Releases;
  gateways: GatewayView[];
  profiles: ProfileView[];
  /** The names of the user's variables that pi is not given. */
  withheld: string[];
  trusted: TrustRecord[];
  bundles: BundleView[];
  schedules: ScheduleView[];
  conversations: ConversationSummary[];
  quick: QuickState;
  place: Place;
}

export type Topic = keyof Topics;
