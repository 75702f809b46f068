import type { Deployment } from '../../shared/conformance.ts';
import type { guardMethods } from '../../shared/methods/guards.ts';
import { PierError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { checkPaths, refuseFaults } from '../guard/contract.ts';
import { Deployments } from '../guard/deployments.ts';
import { dryRun } from '../guard/dry-run.ts';
import { realFolder } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { Handlers } from './connection.ts';

function workspaceOf({ name, cwd }: Profile, chosen: string | undefined): string {
  const folder = chosen ?? cwd;
  if (folder) return realFolder(folder);
  const message = `The profile “${name}” names no folder to deploy to.`;
  throw new PierError({ code: 'invalid', message, hint: 'Name the workspace.', field: 'workspace' });
}

export function guardHandlers(core: Core): Pick<Handlers, keyof typeof guardMethods> {
  const { home, profiles, profileDesk, verifications } = core;
  const guarded = (name: string): Profile => {
    const profile = profiles.get(name);
    if (profile.guard) return profile;
    const message = `The profile “${name}” is not guarded, so it has no contract to keep.`;
    throw new PierError({
      code: 'conflict',
      message,
      hint: 'Guard it under Limits › Guard, or add one with `--guarded`.',
    });
  };
  return {
    'guards.dryRun': ({ name, workspace }) => dryRun(guarded(name), home, workspace && realFolder(workspace)),

    async 'guards.deploy'({ name, workspace, replace }): Promise<Deployment> {
      // Otherwise its first prompt would pin one, and so make the contract stale.
      if (!guarded(name).model) await profileDesk.pinModel(guarded(name));
      const profile = guarded(name);
      refuseFaults(
        name,
        checkPaths(profile, home).map(({ fault }) => fault),
      );
      const before = await new Deployments(profile, home).deploy(workspaceOf(profile, workspace), replace);
      profiles.changed.emit();
      return before;
    },
    async 'guards.withdraw'({ name, workspace }): Promise<void> {
      const profile = profiles.get(name);
      await new Deployments(profile, home).withdraw(workspaceOf(profile, workspace));
      profiles.changed.emit();
    },
    'guards.verify': ({ name }, { cancelled }) => verifications.verify(name, cancelled),
    'guards.conformance': () => verifications.conformance(),
  };
}
