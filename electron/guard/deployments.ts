import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Deployment } from '../../shared/conformance.ts';
import { PierError } from '../../shared/problem.ts';
import { hunksBetween, patchOf } from '../approvals/patch.ts';
import { readText, refuseNewerFile, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { JsonFile } from '../home/json-file.ts';
import { tryParseObject } from '../platform/json.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { renderLaunchJson } from './launch-json.ts';

const MAX_CONTRACT_BYTES = 1024 * 1024;

const recordSchema = z.object({ workspaces: z.array(z.string()).default([]) });

/** A workspace may come from anyone, and a link in it could have Pier show or overwrite any file. */
function isPlain(path: string): boolean {
  const [folder, file] = [dirname(path), path].map((entry) =>
    existsSync(`${dirname(entry)}/`) ? lstatSync(entry, { throwIfNoEntry: false }) : undefined,
  );
  return (!folder || folder.isDirectory()) && (!file || (file.isFile() && file.size <= MAX_CONTRACT_BYTES));
}

/** The copies of one profile's launch.json in workspaces. Each workspace is a real path. */
export class Deployments {
  readonly #profile: Profile;
  readonly #home: Home;
  readonly #record: JsonFile<z.output<typeof recordSchema>>;

  constructor(profile: Profile, home: Home) {
    this.#profile = profile;
    this.#home = home;
    this.#record = new JsonFile(home.deployedFile(profile.name), recordSchema);
  }

  /** A workspace that is gone has nothing left to mislead. */
  list(): Deployment[] {
    return this.#workspaces.filter(existsSync).map((workspace) => this.compare(workspace));
  }

  compare(workspace: string): Deployment {
    const path = join(workspace, '.pi', 'launch.json');
    const isDeployed = this.#workspaces.includes(workspace);
    if (!isPlain(path)) return { workspace, path, isDeployed, state: 'blocked', diff: '' };
    const present = readText(path);
    const diff = patchOf(path, hunksBetween(present ?? '', renderLaunchJson(this.#profile, this.#home)));
    const owner = tryParseObject(present ?? '')?.profile;
    // After a renaming the file has the old name, which no profile has any more.
    const isOthers = typeof owner === 'string' && existsSync(this.#home.profileFile(owner));
    const isOurs = owner === this.#profile.name || (isDeployed && !isOthers);
    const state = present === undefined ? 'missing' : !diff ? 'current' : isOurs ? 'stale' : 'foreign';
    return { workspace, path, isDeployed, state, diff };
  }

  /** Returns what the workspace held before. */
  async deploy(workspace: string, replace: boolean): Promise<Deployment> {
    const before = this.compare(workspace);
    const { path, state } = before;
    if (state === 'blocked') {
      const message = `${path} is not a plain file in a plain folder.`;
      throw new PierError({ code: 'conflict', message, hint: 'Move what is there out of the way.' });
    }
    if (state === 'foreign' && !replace) {
      const message = `${path} is not the contract of the profile “${this.#profile.name}”.`;
      throw new PierError({ code: 'conflict', message, hint: 'Choose another workspace, or add `--replace`.' });
    }
    if (state === 'stale') refuseNewerFile(path);
    if (state !== 'current') await writeText(path, renderLaunchJson(this.#profile, this.#home));
    await this.#record.update(({ workspaces }) => ({ workspaces: [...new Set([...workspaces, workspace])] }));
    return before;
  }

  /** A file that has become someone else's stays. */
  async withdraw(workspace: string): Promise<void> {
    const { path, state, isDeployed } = this.compare(workspace);
    if (!isDeployed) {
      const message = `The profile “${this.#profile.name}” is not deployed to ${workspace}.`;
      const hint = `It is deployed to: ${this.#workspaces.join(', ') || 'no workspace'}.`;
      throw new PierError({ code: 'not_found', message, hint });
    }
    if (state === 'stale') refuseNewerFile(path);
    if (state === 'current' || state === 'stale') rmSync(path);
    await this.#record.update(({ workspaces }) => ({ workspaces: workspaces.filter((other) => other !== workspace) }));
  }

  get #workspaces(): string[] {
    const { value, problem } = this.#record.read();
    if (problem) throw new PierError(problem);
    return value.workspaces;
  }
}
