import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import type { Home } from '../home/home.ts';
import { socketPath } from '../home/socket-path.ts';
import type { Environment } from '../launch/login-environment.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { UserPi } from '../user-pi/user-pi.ts';

type Keeper = Pick<Profile, 'name' | 'history'>;

/** For profiles that keep no history. It lies by the socket, in a folder that is checked to be the user's alone. */
export function temporaryFolder(home: Home): string {
  return join(process.platform === 'win32' ? tmpdir() : dirname(socketPath(home)), `pier-${home.id}-sessions`);
}

export function temporarySessions(home: Home, profile: string): string {
  return join(temporaryFolder(home), profile);
}

export function clearTemporaryFolder(home: Home): void {
  rmSync(temporaryFolder(home), { recursive: true, force: true });
}

/** Where a profile's new sessions go. */
export function sessionFolder(home: Home, { name, history }: Keeper): string {
  return history ? home.sessions(name) : temporarySessions(home, name);
}

/** A conversation stays where it began, whatever its profile has chosen since. */
export function existingSessionFile(home: Home, profile: string, id: string): string | undefined {
  return [home.sessionFile(profile, id), join(temporarySessions(home, profile), `${id}.jsonl`)].find(existsSync);
}

export function sessionFileFor(home: Home, profile: Keeper, id: string): string {
  return existingSessionFile(home, profile.name, id) ?? join(sessionFolder(home, profile), `${id}.jsonl`);
}

function chosenInSettings(userPi: UserPi): unknown {
  try {
    return userPi.read('settings.json').sessionDir;
  } catch {
    return undefined; // pi too does without settings that it cannot read.
  }
}

/** Where the user's own pi keeps sessions. A relative choice differs for each project, so it cannot be followed. */
export function terminalFolders(home: Home, environment: Environment): string[] {
  const userPi = new UserPi(environment, home.path);
  const chosen = [environment.PI_CODING_AGENT_SESSION_DIR, chosenInSettings(userPi)]
    .map((folder) => (typeof folder === 'string' ? expandTilde(folder) : ''))
    .filter((folder) => isAbsolute(folder) && !isWithin(home.path, folder));
  return [...new Set([join(userPi.folder, 'sessions'), ...chosen])];
}
