import type { Problem } from './problem.ts';

// What windows and the CLI know of bundles. None of it ever holds a secret.

export const BUNDLE_KINDS = {
  erebine: 'Erebine bundle',
  'pi-folder': 'pi folder',
  models: 'pi models',
  paperclip: 'Paperclip agent',
  mcp: 'MCP servers',
  'cc-switch': 'cc-switch provider',
  pier: 'Pier export',
} as const;

/** Of a file, a download or what is pasted. */
export const MAX_BUNDLE_BYTES = 32 * 1024 * 1024;

export interface DownloadProgress {
  received: number;
  /** Missing if the server does not say. */
  total?: number;
}

export interface BundleOrigin {
  /** Only a path and a URL can be read again. */
  kind: 'path' | 'url' | 'given';
  /** The path, the URL less its query, a dropped file's name, or "Pasted text". */
  label: string;
}

export interface ReviewedGateway {
  /** In Pier. */
  id: string;
  /** Its id in the bundle, if that is taken by another gateway. */
  renamedFrom?: string;
  change: 'new' | 'changed' | 'same';
  /** Empty for a sign-in, or a cloud's SDK. */
  baseUrl: string;
  /** As they will be. */
  models: { id: string }[];
  /** The models that an update adds and takes away. Both are empty for a new gateway. */
  added: string[];
  removed: string[];
}

/** One line of what the profile gets: "Model", "erebine/fast". */
export interface ProfileChange {
  label: string;
  /** "None" for what an update takes away. */
  value: string;
  /** What it replaces. */
  before?: string;
  /** Text to unfold, for instructions. */
  text?: string;
}

export interface ReviewedSecret {
  /** For `variables` and `keys` in `bundles.apply`. */
  id: string;
  /** What it is for: "The key of the gateway “erebine”". */
  label: string;
  /** The hosts that get it. With none it is handed to the agent or to a local server, so "the agent can read this". */
  hosts: string[];
  /**
   * - `bundle`: the bundle holds it, and it goes to the keychain. There is nothing to choose.
   * - `variable`: the bundle asks for one of the user's variables. Offer a tick to send it, or a field for a key.
   * - `wanted`: the bundle lacks it. Offer a field. It may stay empty, and the result's notes then say so.
   * - `stored`: an earlier import settled it, and it stays. Nothing needs to be chosen.
   */
  from: 'bundle' | 'variable' | 'wanted' | 'stored';
  /** For `variable` and `wanted`: its name, and whether the user's environment has it. */
  variable?: { name: string; isSet: boolean };
  /** It takes the place of a different key from an earlier import. */
  rotates?: boolean;
}

/** Something that runs, that loosens safety, or that reads a file of the user's. Unless it is ticked, it is left out of the import. */
export interface CodePiece {
  /** For `bundles.readCode`, and for `code` in `bundles.apply`. */
  id: string;
  kind: 'extension' | 'package' | 'skill' | 'server' | 'command' | 'setting' | 'file';
  /** A path, a package's source, a server's name or a setting's. */
  title: string;
  /** One sentence on what a tick allows. */
  effect: string;
  /** `agreed` is unchanged since it was ticked in an earlier import: it stays on, and needs no tick. */
  state: 'new' | 'changed' | 'agreed';
  /** Pier does its work itself, so it is best left off. */
  isSuperseded?: boolean;
}

/** What an import would do. Nothing is stored or run until `bundles.apply`. */
export interface BundleReview {
  /** Names the open review in later calls. */
  id: string;
  /** Names this look at it, so that nothing but what was shown can be applied. */
  revision: string;
  kind: keyof typeof BUNDLE_KINDS;
  /** The bundle's own. */
  name: string;
  origin: BundleOrigin;
  /** It is a newer download of a bundle that is here, and updates that in place. */
  updates?: { bundle: string; refreshedAt: number };
  /** The profile that it goes into. */
  profile: string;
  isNewProfile: boolean;
  /** A free name, for a choice of "New profile". */
  freeName: string;
  gateways: ReviewedGateway[];
  changes: ProfileChange[];
  secrets: ReviewedSecret[];
  code: CodePiece[];
  /** The servers for which `allowReadOnly` can be offered. With none, do not offer it. */
  readOnlyServers: string[];
  /** What was mended or skipped, and which of the user's own edits stay. */
  notes: { message: string }[];
}

/** What the user ticked and typed. */
export interface ImportChoices {
  code: string[];
  variables: string[];
  keys: Record<string, string>;
  allowReadOnly: boolean;
}

export interface ImportResult {
  bundle: string;
  profile: string;
  gateways: { id: string; models: { id: string }[] }[];
  /** What is left to do or to know, such as that the downloaded file still holds the keys. */
  notes: { message: string }[];
  /** For `trash.restore`, which undoes all of the import until Pier quits. */
  token: string;
}

/** An entry of the `bundles` topic. */
export interface BundleView {
  id: string;
  name: string;
  kind: keyof typeof BUNDLE_KINDS;
  origin: BundleOrigin;
  importedAt: number;
  refreshedAt: number;
  /** Those that still exist. */
  profiles: string[];
  gateways: string[];
  /** While a Refresh downloads it. */
  progress?: DownloadProgress;
  /** Why the last Refresh failed. */
  problem?: Problem;
  /** Whether it has files for "Install into a project". */
  isInstallable: boolean;
  /** For `trash.restore`, while its last import can be undone. */
  undoToken?: string;
}

/** What Remove takes away. */
export interface BundleRemoval {
  /** Those that the import created. They go with their conversations. */
  profiles: { name: string; conversations: number }[];
  /** The user's own profiles, which lose only what the bundle added. */
  trimmed: string[];
  /** They go with their keys. */
  gateways: string[];
  /** What stays, and why. */
  notes: { message: string }[];
}
