import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import type { Found } from '../companion/protocol.ts';
import { type Home, PROMPT_FILES } from '../home/home.ts';
import type { Packages } from '../packages/packages.ts';
import { expandTilde, revisionOf } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { commandSubjects, extensionSubject } from '../trust/profile-subjects.ts';
import type { Subject } from '../trust/trust.ts';
import { withoutSecrets } from '../user-pi/followed-settings.ts';
import type { UserPi } from '../user-pi/user-pi.ts';
import { CONTEXT_FILES } from './context-revision.ts';
import type { Survey } from './survey.ts';

/** What pi is given beyond its defaults, by the user's own pi, the profile and a trusted project. All are paths. */
export interface Additions extends Pick<Found, 'extensions' | 'skills' | 'prompts' | 'themes'> {
  basePrompt?: string;
  appendedPrompts: string[];
  /** The followed settings.json, less its secrets. */
  settings: Record<string, unknown>;
  /** Entries of the agent dir, by name. */
  links: Record<string, string>;
  trustedFolder?: string;
}

const NOTHING: Found = { extensions: [], skills: [], prompts: [], themes: [], packages: [], folders: [] };

/** A profile's own files and packages. */
export class ProfileResources {
  readonly #profile: Profile;
  readonly #home: Home;
  readonly #packages: Packages;

  constructor(profile: Profile, home: Home, packages: Packages) {
    this.#profile = profile;
    this.#home = home;
    this.#packages = packages;
  }

  get missingPackages(): string[] {
    return this.#profile.packages.filter((source) => isRemotePackage(source) && !this.#packages.find(source));
  }

  paths(field: 'extensions' | 'skills' | 'prompts'): string[] {
    return this.#profile[field].map((written) => this.#locate(field, written));
  }

  /** pi loads a package's skills and prompts too when it is given the package as an extension. */
  get code(): Subject[] {
    const packages = this.#profile.packages.map((source) => {
      if (!isRemotePackage(source)) return extensionSubject(this.#locate('packages', source));
      const found = this.#packages.find(source);
      if (!found)
        throw this.#missing('packages', `${source} has not been downloaded`, 'Update it under Tools › Extensions.');
      return extensionSubject(found.path, source, [found.dependencies]);
    });
    return [...packages, ...this.paths('extensions').map((path) => extensionSubject(path))];
  }

  /** All of the profile that needs the user's review. */
  get subjects(): Subject[] {
    return [...this.code, ...commandSubjects(this.#profile)];
  }

  /** A relative path starts at the profile's folder. */
  #locate(field: string, written: string): string {
    const path = resolve(this.#home.profileFolder(this.#profile.name), expandTilde(written));
    if (existsSync(path)) return path;
    throw this.#missing(field, `${path} does not exist`, 'Correct or remove it under Tools › Extensions.');
  }

  #missing(field: string, fault: string, hint: string): PierError {
    const { name } = this.#profile;
    const message = `In the ${field} of the profile “${name}”, ${fault}.`;
    return new PierError({ code: 'not_found', message, hint, place: profilePlace(name, 'Extensions') });
  }
}

interface Sources {
  own: ProfileResources;
  /** The profile's folder and, unless it is guarded, its agent dir. */
  folders: string[];
  userPi?: UserPi;
  project?: { cwd: string; extensions: string[] };
}

export async function gatherAdditions(survey: Survey, { own, folders, userPi, project }: Sources): Promise<Additions> {
  const followed = userPi ? await survey.agentDir(userPi.folder) : NOTHING;
  const links = userPi?.links() ?? {};

  // pi would take each file from one of these folders and drop the others. Here the rest are appended.
  const [profileFolder = '', agentDir = ''] = folders;
  const projectFolder = project && join(project.cwd, '.pi');
  const present = (file: string, places: (string | undefined)[]): string[] =>
    places.flatMap((place) => (place && revisionOf(join(place, file)) ? [join(place, file)] : []));
  const [basePrompt, ...otherBases] = present(PROMPT_FILES.base_prompt, [
    profileFolder,
    projectFolder,
    agentDir,
    userPi?.folder,
  ]);
  const context = CONTEXT_FILES.flatMap((file) => present(file, [userPi?.folder])).slice(0, 1);
  const appended = present(PROMPT_FILES.instructions, [userPi?.folder, agentDir, profileFolder, projectFolder]);

  return {
    extensions: [...new Set([...followed.extensions, ...own.code.map(({ id }) => id), ...(project?.extensions ?? [])])],
    skills: [...followed.skills, ...own.paths('skills')],
    prompts: [...followed.prompts, ...own.paths('prompts')],
    themes: followed.themes,
    basePrompt,
    appendedPrompts: [...otherBases, ...context.filter((path) => !Object.values(links).includes(path)), ...appended],
    settings: withoutSecrets(userPi?.read('settings.json') ?? {}).followed,
    links,
    trustedFolder: project?.cwd,
  };
}
