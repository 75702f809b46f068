import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { PierError } from '../../shared/problem.ts';
import { describeFolder, HOST_SCRATCH, nameRemoteFolder, splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { Home } from '../home/home.ts';
import { realFolder } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';

type Placed = Pick<Profile, 'name' | 'ssh'>;

/** On a host it is named after this Pier too, since others may use that account. */
export function scratchFolderOf(home: Home, { name, ssh }: Placed): string {
  if (!ssh) return home.scratchFolder(name);
  return nameRemoteFolder(ssh.host, `${HOST_SCRATCH}${hash('sha256', hostname() + home.id).slice(0, 8)}/${name}`);
}

/** The name of a folder as a profile means it: a real path here, or a folder on its host, which is not asked. */
export function workingFolder(home: Home, profile: Placed, written: string): string {
  const { name, ssh } = profile;
  const host = splitRemoteFolder(written)?.host;
  if (host && host !== ssh?.host) {
    throw new PierError({
      code: 'conflict',
      message: `The folder is ${describeFolder(written)}, but the profile “${name}” runs on ${ssh?.host ?? 'this machine'}.`,
      hint: 'Start a new conversation, or change the profile’s host back.',
      place: { section: 'profiles', id: name },
    });
  }
  if (!ssh) return realFolder(written);
  return written === home.scratchFolder(name) ? scratchFolderOf(home, profile) : nameRemoteFolder(ssh.host, written);
}
