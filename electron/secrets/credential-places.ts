// Where credentials lie on disk. A guard closes these under any root, and a sandbox hides them.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Home } from '../home/home.ts';
import type { Environment } from '../launch/login-environment.ts';
import { UserPi } from '../user-pi/user-pi.ts';

const IN_HOME = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.netrc', '.git-credentials', '.password-store', '.Xauthority'],
  ...['.docker/config.json', '.codex/auth.json', '.composer/auth.json', 'Library/Keychains'],
];
const IN_CONFIG_HOME = ['gh', 'gcloud', 'git/credentials', 'composer/auth.json', 'containers/auth.json'];
const IN_DATA_HOME = ['keyrings', 'kwalletd', 'opencode/auth.json'];
/** Where a pi that is kept in a project has its sign-ins. */
const IN_WORKING_FOLDER = ['auth.json', '.pi/auth.json', '.pi/agent/auth.json'];

/** By its name, a file or folder that is never imported, exported or sent to a host. */
export const HOLDS_KEYS =
  /^((mcp-)?auth\.json.*|\.env(rc|\.(?!example$|sample$).*)?|\.(npm|net|pypi)rc|\.git-credentials|\.(ssh|gnupg|aws|azure|kube))$/i;

export function configHome(login: Environment): string {
  return login.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** The one in use, and the usual one if that is another. */
export function userPiFolders(home: Home, login: Environment): string[] {
  return [new UserPi(login, home.path).folder, join(homedir(), '.pi', 'agent')];
}

/** Any of them may be a link. */
export function credentialPlaces(home: Home, login: Environment, cwd: string): string[] {
  const under = (folder: string, names: string[]): string[] => names.map((name) => join(folder, name));
  return [
    home.logins,
    ...userPiFolders(home, login).map((folder) => join(folder, 'auth.json')),
    ...under(homedir(), IN_HOME),
    ...under(configHome(login), IN_CONFIG_HOME),
    ...under(login.XDG_DATA_HOME || join(homedir(), '.local', 'share'), IN_DATA_HOME),
    ...under(cwd, IN_WORKING_FOLDER).filter(existsSync),
  ];
}
