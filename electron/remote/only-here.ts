import { PierError } from '../../shared/problem.ts';
import type { Profile } from '../profiles/profile-file.ts';

/** Refuses what would otherwise happen on this machine, for a profile or a folder that is elsewhere. */
export function onlyHere(what: string, host: string, hint: string): PierError {
  return new PierError({ code: 'forbidden', message: `${what} works only on this machine, not on ${host}.`, hint });
}

/** A limit that Pier cannot keep there stops the launch. */
export function refuseLocalLimits({ ssh, guard, sandbox }: Pick<Profile, 'ssh' | 'guard' | 'sandbox'>): void {
  if (!ssh || !(guard || sandbox)) return;
  const [what, off] = guard ? ['A guarded profile', 'its guard'] : ['The sandbox', 'the sandbox'];
  throw onlyHere(what, ssh.host, `Take the profile’s host out, or turn ${off} off.`);
}
