import type { InstallProgress } from '../../../shared/install.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Environment } from '../../launch/login-environment.ts';

/** What the installer can do for a package spec, and what it answers with. */
export interface Results {
  /** With its dependencies, under `OUTPUT`. Gives the package's name. */
  install: string;
  /** The same for several specs, one on each line. */
  installWithoutPeers: string;
  /** Its own files alone, as `OUTPUT`. */
  unpack: null;
  versions: { latest: string; all: string[] };
}

export type Task = keyof Results;

/** Within the scratch folder. */
export const OUTPUT = 'output';

/** The one line on the installer's stdin. The user's variables come this way because others can read an environment. */
export interface Request {
  task: Task;
  spec: string;
  scratch: string;
  variables: Environment;
}

/** Lines on its stdout. */
export type Report = { progress: InstallProgress } | { result: Results[Task] } | { problem: Problem };
