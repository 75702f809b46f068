import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import type { SurveyResult } from '../companion/protocol.ts';
import { type EnvironmentTool, environmentToolsFor } from '../launch/folder-environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Survey } from '../launch/survey.ts';
import { withAncestors } from '../platform/paths.ts';
import { type Files, readCode, readProse } from './code-files.ts';
import { commandFiles } from './command-files.ts';
import type { Reviewable } from './trust.ts';

const PROSE = ['SYSTEM.md', 'APPEND_SYSTEM.md', 'skills', 'prompts'];
/** With the prose, all that makes pi itself ask. */
const CONFIGURATION = ['settings.json', 'mcp.json', 'extensions', 'themes'];

/** A folder with something of its own that applies only if it is trusted. */
export interface Project extends Reviewable {
  /** The chief thing that it has, to follow “This folder has”. */
  holding: string;
  tools: EnvironmentTool[];
  extensions(): Promise<string[]>;
}

export function findProject(cwd: string, environment: Environment, survey: Survey): Project | undefined {
  const folder = join(cwd, '.pi');
  const present = (names: string[]): string[] => names.map((name) => join(folder, name)).filter(existsSync);
  const hasFolder = existsSync(folder) && present([...PROSE, ...CONFIGURATION]).length > 0;
  const skills = withAncestors(cwd)
    .filter((ancestor) => ancestor !== homedir())
    .map((ancestor) => join(ancestor, '.agents', 'skills'))
    .filter(existsSync);
  const tools = environmentToolsFor(cwd, environment);
  if (!hasFolder && skills.length === 0 && tools.length === 0) return undefined;

  const found = async (): Promise<Pick<SurveyResult, 'extensions' | 'packages'>> =>
    present(['settings.json', 'extensions']).length > 0 ? survey.project(cwd) : { extensions: [], packages: [] };
  const extensions = async (): Promise<string[]> => (await found()).extensions;
  return {
    id: cwd,
    kind: 'project',
    title: cwd,
    holding: hasFolder ? 'a .pi/' : tools[0] ? `a ${tools[0].name} environment` : 'an .agents/skills/',
    tools,
    extensions,
    async code(): Promise<Files> {
      const paths = [
        ...(hasFolder ? [folder, ...commandFiles(cwd)] : []),
        ...tools.flatMap(({ files }) => files),
        ...(await extensions()),
      ];
      return readCode(cwd, paths, present(['npm', 'git']));
    },
    async uninstalled(): Promise<string[]> {
      const { packages } = await found();
      return packages.flatMap(({ source, isInstalled }) => (!isInstalled && isRemotePackage(source) ? [source] : []));
    },
    prose: () => readProse(cwd, [...present(PROSE), ...skills]),
  };
}
