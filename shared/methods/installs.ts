import { z } from 'zod';
import type { Install, InstallJob, InstallProgress, ReleaseNotes, Versions } from '../install.ts';
import { method, nothing } from './method.ts';

const text = z.string().trim().min(1).max(4096);
const install = z.object({ id: text });
const version = z.object({ version: text });

export const installMethods = {
  /** Looks through the machine again, and waits for every handshake. */
  'installs.scan': method<Install[]>()('anyone', nothing),
  /** A version or `latest`. It is cancelled once all who asked for it have left. */
  'installs.install': method<Install, InstallProgress>()('anyone', version),
  /** The same, but it returns the exact version at once, and the work goes on whatever becomes of the window. */
  'installs.start': method<string>()('windows', version),
  /** Also dismisses a failure. */
  'installs.cancel': method()('windows', version),
  'installs.watchJobs': method<void, InstallJob[]>()('windows', nothing),
  'installs.addPath': method<Install>()('anyone', z.object({ path: text })),
  /** Deletes one of Pier's own, with a token for undoing that, or forgets an added path. */
  'installs.remove': method<{ token?: string }>()('anyone', install),
  'installs.makeDefault': method()('anyone', install),
  /** The names of the profiles that pin it, by whatever path. */
  'installs.pinnedBy': method<string[]>()('anyone', install),
  'installs.versions': method<Versions>()('windows', nothing),
  /** The releases after the default install up to this version or, if it is no later, this one alone. */
  'installs.changelog': method<ReleaseNotes[]>()('windows', version),
};
