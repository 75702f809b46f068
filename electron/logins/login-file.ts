import { existsSync } from 'node:fs';
import { join } from 'node:path';
import valid from 'semver/functions/valid.js';
import { fieldsOf } from '../../shared/fields.ts';
import type { Install } from '../../shared/install.ts';
import { ParsedFiles, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { explainLack, has } from '../installs/features.ts';
import type { Installs } from '../installs/installs.ts';
import { tryParseObject } from '../platform/json.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { UserPi } from '../user-pi/user-pi.ts';

/** Sharing takes a link to a file, which Windows allows only to administrators and in developer mode. */
export const CAN_SHARE_LOGINS = process.platform !== 'win32';

export interface LoginFile {
  /** The auth.json that the profile's links to. With none, it has its own. */
  shared?: string;
  /** Why it shares less than the profile asks for. */
  reason?: string;
}

/** Why the user's own pi cannot be trusted to share its auth.json, if it cannot. */
export async function whyNotShared(userPi: UserPi, installs: Installs): Promise<string | undefined> {
  const lastRun = String(userPi.read('settings.json').lastChangelogVersion);
  const versions = [...(await installs.found()).map(({ version }) => version), lastRun].flatMap(
    (version) => valid(version) ?? [],
  );
  const tooOld = versions.find((version) => !has({ version }, 'sharedLogins'));
  if (versions.length > 0 && !tooOld) return undefined;
  const cause = tooOld ? `pi ${tooOld} on this machine cannot share them safely` : 'Pier cannot tell its version';
  return `Your own pi’s sign-ins are not shared, because ${cause}. Sign in again in Pier.`;
}

const typesByFile = new ParsedFiles<unknown[]>();

/** The agent can read the file that is linked. One that cannot be parsed may hold anything. */
function holdsOnlyKeys(file: string): boolean {
  const types = typesByFile.read(file, () => {
    const credentials = tryParseObject(readText(file)?.trim() || '{}');
    return credentials ? Object.values(credentials).map((credential) => fieldsOf(credential).type) : ['unknown'];
  });
  return Boolean(types?.length) && !types?.includes('oauth');
}

/**
 * A refresh token works once. Two pis may therefore share one only through one file, and only if both lock that file
 * by its real path. It is never copied.
 */
export async function chooseLoginFile(
  profile: Profile,
  install: Install,
  { home, installs, userPi }: { home: Home; installs: Installs; userPi?: UserPi },
): Promise<LoginFile> {
  if (profile.logins === 'own' || !CAN_SHARE_LOGINS) return {};
  if (!has(install, 'sharedLogins'))
    return { reason: `pi ${install.version}: ${explainLack(install, 'sharedLogins')}` };
  const theirs = userPi && join(userPi.folder, 'auth.json');
  if (!theirs || !existsSync(theirs) || holdsOnlyKeys(theirs)) return { shared: home.logins };
  const reason = await whyNotShared(userPi, installs);
  return reason ? { shared: home.logins, reason } : { shared: theirs };
}

const providersByFile = new ParsedFiles<string[]>();

/** pi works out once which providers it can use, so a process from before a sign-in or a sign-out will not do. */
export function signedInProviders(file: string): string[] {
  return providersByFile.read(file, () => Object.keys(tryParseObject(readText(file) ?? '') ?? {})) ?? [];
}
