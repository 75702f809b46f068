import { join } from 'node:path';
import type { SurveyResult } from '../companion/protocol.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { revisionOf } from '../platform/paths.ts';
import { withoutSecrets } from '../user-pi/followed-settings.ts';
import type { UserPi } from '../user-pi/user-pi.ts';
import { CONTEXT_FILES } from './context-revision.ts';
import type { ProfileResources } from './profile-resources.ts';
import type { Survey } from './survey.ts';

/** What pi is given beyond its defaults, by the user's own pi, the profile and a trusted project. All are paths. */
export interface Additions extends Pick<SurveyResult, 'extensions' | 'skills' | 'prompts' | 'themes'> {
  basePrompt?: string;
  appendedPrompts: string[];
  /** The followed settings.json, less its secrets. */
  settings: Record<string, unknown>;
  /** Entries of the agent dir, by name. */
  links: Record<string, string>;
  trustedFolder?: string;
}

const NOTHING: SurveyResult = { extensions: [], skills: [], prompts: [], themes: [], packages: [], folders: [] };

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
