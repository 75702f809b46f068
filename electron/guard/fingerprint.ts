import { hash } from 'node:crypto';
import { messageOf } from '../../shared/problem.ts';
import type { Foundation } from '../core.ts';
import { readText } from '../home/files.ts';
import { resourceFiles } from '../launch/context-revision.ts';
import { ProfileResources } from '../launch/profile-resources.ts';
import { revisionOf } from '../platform/paths.ts';
import { Deployments } from './deployments.ts';

async function factsOf({ home, profiles, installs, packages, trust }: Foundation, name: string): Promise<unknown[]> {
  const profile = profiles.get(name);
  const own = new ProfileResources(profile, home, packages);
  const install = installs.find(profile.pi);
  const prose = [...own.paths('skills'), ...own.paths('prompts')].flatMap((path) => resourceFiles(path));
  const code = own.reviewables.map(async (reviewable) => [await reviewable.code(), await trust.standing(reviewable)]);
  return [
    { ...profile, flaws: undefined },
    // The built-in one's path differs at each start of an AppImage.
    [install?.version, install === installs.builtIn || install?.path],
    (['base_prompt', 'instructions'] as const).map((kind) => readText(home.instructionsFile(name, kind))),
    prose.map((path) => [path, revisionOf(path)]),
    await Promise.all(code),
    profile.guard &&
      new Deployments(profile, home).list().flatMap(({ state, path }) => (state === 'current' ? [] : path)),
  ];
}

/** Changes with the profile, its files, its install and Pier's own code in pi, and not with a restart. */
export async function fingerprintOf(parts: Foundation, name: string, companionDigest: string): Promise<string> {
  return hash('sha256', JSON.stringify([companionDigest, await factsOf(parts, name).catch(messageOf)]));
}
