import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { HostReport, Remote } from '../../shared/remote.ts';
import type { Core } from '../core.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { hostCommands } from '../trust/profile-code.ts';
import { requireReviews } from '../trust/reviews.ts';
import { workingFolder } from './folders.ts';
import { Link } from './link.ts';
import { refuseLocalLimits } from './only-here.ts';
import { requireShippable } from './pi-cargo.ts';
import { reachOf } from './reach.ts';

/** Goes as far as a launch would before it sends anything of the profile. */
export async function checkHost(
  core: Core,
  profile: Profile & { ssh: Remote },
  cancelled: AbortSignal,
): Promise<HostReport> {
  const { home, profiles, trust, mark } = core;
  const { name, ssh } = profile;
  refuseLocalLimits(profile);
  const cwd = workingFolder(home, profile, profile.cwd ?? home.scratchFolder(name));
  // What the user has just typed needs no review. What the file held already may be someone else's.
  const stored = hostCommands(profiles.get(name).ssh).map(({ id }) => id);
  const own = hostCommands(ssh).filter(({ id }) => stored.includes(id));
  await requireReviews(trust, { scope: { profile: name, cwd }, own }, true);

  const reach = await reachOf(core, profile, ssh, cwd);
  const link = new Link(reach, `${mark}${randomUUID()}`);
  addAbortListener(cancelled, () => link.close());
  try {
    const { system, node, cwd: real, hasPi } = await link.open();
    if (!hasPi) requireShippable(reach);
    return { system, node, cwd: real, hasPi, pi: reach.piVersion };
  } finally {
    link.close();
  }
}
