import { createHash } from 'node:crypto';
import { accessSync, chmodSync, constants, existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fromHere } from '../platform/paths.ts';

/** pi's own names for what adds to its prompt and what replaces it. */
export const PROMPT_FILES = { instructions: 'APPEND_SYSTEM.md', base_prompt: 'SYSTEM.md' };

function appDataFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

const usualFolder = (): string => join(appDataFolder(), 'Pier');

export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    // Node reports a read-only disk as a missing file, so the folder above is asked for the real cause.
    let above = dirname(path);
    while (!existsSync(above) && above !== dirname(above)) above = dirname(above);
    accessSync(above, constants.W_OK);
    throw error;
  }
}

/** One that was made by hand or restored from a backup may be open. A sticky one, such as /tmp, is meant to be. */
function closeToOthers(folder: string): void {
  const { mode, uid } = statSync(folder);
  if (uid !== process.getuid?.() || mode & 0o1000 || !(mode & 0o077)) return;
  try {
    chmodSync(folder, mode & 0o700);
  } catch {
    // A read-only disk, or one that has no modes.
  }
}

/** Pier's data folder: the one place that knows its layout. */
export class Home {
  readonly path: string;
  /** Keeps the sockets and keychain entries of two homes apart. */
  readonly id: string;

  constructor(path: string = process.env.PIER_HOME || usualFolder()) {
    const absolute = fromHere(path);
    makePrivateFolder(absolute);
    closeToOthers(absolute);
    this.path = realpathSync.native(absolute);
    this.id = createHash('sha256').update(this.path).digest('hex').slice(0, 16);
  }

  /** Whether a Pier that is given no folder would have this one. The way to it may lead through a link. */
  get isUsual(): boolean {
    return existsSync(usualFolder()) && realpathSync.native(usualFolder()) === this.path;
  }

  get settings(): string {
    return join(this.path, 'settings.json');
  }

  get recents(): string {
    return join(this.path, 'recents.json');
  }

  /** What the release feed last said. */
  get updates(): string {
    return join(this.path, 'updates.json');
  }

  get references(): string {
    return join(this.path, 'references.json');
  }

  /** The accounts of deleted secrets that are still in the keychain, because it was locked or gone. */
  get undeletedKeys(): string {
    return join(this.path, 'undeleted-keys.json');
  }

  get installs(): string {
    return join(this.path, 'installs');
  }

  get trust(): string {
    return join(this.path, 'trust');
  }

  get packages(): string {
    return join(this.path, 'packages');
  }

  /** The auth.json that profiles share. */
  get logins(): string {
    return join(this.path, 'logins', 'auth.json');
  }

  /** Folders that a short-lived pi needs, and nothing that lasts. */
  get errands(): string {
    return join(this.path, 'errands');
  }

  get trash(): string {
    return join(this.path, 'trash');
  }

  get drafts(): string {
    return join(this.path, 'drafts');
  }

  get bundles(): string {
    return join(this.path, 'bundles');
  }

  get proposals(): string {
    return join(this.path, 'proposals');
  }

  get usage(): string {
    return join(this.path, 'usage');
  }

  /** What each turn changed in its folder. */
  get changes(): string {
    return join(this.path, 'changes');
  }

  /** Within the scratch folders, where agents may work. No profile's name can start with a dot. */
  get worktrees(): string {
    return join(this.scratch, '.worktrees');
  }

  /** A cache, which is rebuilt from the session files. */
  get searchIndex(): string {
    return join(this.path, 'search');
  }

  /** The titles and pins of the sessions of the user's own pi, to whose folder Pier never writes. */
  get terminalChoices(): string {
    return join(this.path, 'terminal-sessions');
  }

  /** On Windows, what this run of Pier proves itself with to `pier`. */
  get pipeSecret(): string {
    return join(this.path, 'pipe-secret');
  }

  get logs(): string {
    return join(this.path, 'logs');
  }

  get chromium(): string {
    return join(this.path, 'chromium');
  }

  /** An empty file, which a launch holds while it asks for the single-instance lock. */
  get launchGate(): string {
    return join(this.chromium, 'launch-gate');
  }

  /** V8's compiled form of Pier's own code. Not in a shared temporary folder, where others could plant theirs. */
  get codeCache(): string {
    return join(this.chromium, 'compiled');
  }

  get gateways(): string {
    return join(this.path, 'gateways');
  }

  get profiles(): string {
    return join(this.path, 'profiles');
  }

  get scratch(): string {
    return join(this.path, 'scratch');
  }

  gatewayFile(id: string): string {
    return join(this.gateways, `${id}.json`);
  }

  profileFolder(profile: string): string {
    return join(this.profiles, profile);
  }

  instructionsFile(profile: string, kind: keyof typeof PROMPT_FILES): string {
    return join(this.profiles, profile, PROMPT_FILES[kind]);
  }

  profileFile(profile: string): string {
    return join(this.profiles, profile, 'profile.toml');
  }

  /** Lists the workspaces that hold its launch.json. */
  deployedFile(profile: string): string {
    return join(this.profiles, profile, 'deployed.json');
  }

  /** What Verify last saw. */
  verifiedFile(profile: string): string {
    return join(this.profiles, profile, 'verified.json');
  }

  agentDir(profile: string): string {
    return join(this.profiles, profile, 'agent');
  }

  sessions(profile: string): string {
    return join(this.profiles, profile, 'sessions');
  }

  sessionFile(profile: string, conversation: string): string {
    return join(this.sessions(profile), `${conversation}.jsonl`);
  }

  scratchFolder(profile: string): string {
    return join(this.scratch, profile);
  }
}
