import type { Problem } from './problem.ts';

/** One runnable pi. */
export interface Install {
  /** What a profile's `pi` field holds to pin it: the version for Pier's own, and a path for any other. */
  id: string;
  /** Empty for a path that no longer leads to a pi. */
  version: string;
  source: 'built-in' | 'managed' | 'found';
  /** The real path of the script, or the standalone program, that starts pi. */
  path: string;
  /** What it cannot do that the built-in one can, in sentences. */
  lacks: string[];
  /** For a found one, who put it there or how Pier knows of it: “nvm”, “PATH”, or `ADDED`. */
  origin?: string;
  /** Profiles that pin none run it. */
  isDefault?: boolean;
  /** It was the default before the present one. */
  wasDefault?: boolean;
  /** Its handshake is under way. */
  isChecking?: boolean;
  /** Why Pier will not run it. */
  problem?: Problem;
}

export const ADDED = 'added';

function nameSource({ source, origin }: Install): string {
  if (source !== 'found') return source === 'built-in' ? 'Built in' : 'Installed by Pier';
  if (origin === ADDED) return 'Added by path';
  return origin === 'PATH' ? 'Found on the PATH' : `Installed by ${origin}`;
}

/** Tells it from the others of its version. Twins, as under two of nvm's Nodes, get the folder where they part. */
export function describeSource(install: Install, all: Install[] = []): string {
  const source = nameSource(install);
  const foldersOf = ({ id }: Install): string[] => id.split(/[\\/]/);
  const twins = all
    .filter((other) => other.id !== install.id && other.version === install.version && nameSource(other) === source)
    .map(foldersOf);
  const parting = foldersOf(install).find((name, depth) => twins.every((twin) => twin[depth] !== name));
  return twins.length > 0 ? `${source} (${parting ?? install.id})` : source;
}

export interface InstallProgress {
  step: 'resolving' | 'downloading' | 'verifying';
  /** Counts of packages, while downloading. */
  done?: number;
  total?: number;
}

export function describeProgress({ step, done, total }: InstallProgress): string {
  if (step === 'downloading') return `Downloading packages: ${done} of ${total}`;
  return step === 'resolving' ? 'Asking the registry' : 'Checking that it starts';
}

/** A version that is being installed, or that failed and has not been dismissed. */
export interface InstallJob {
  version: string;
  progress: InstallProgress;
  problem?: Problem;
}

/** What the registry offers. */
export interface Releases {
  /** A version later than the default install and all of Pier's own. */
  newer?: string;
}

export interface Versions {
  latest: string;
  /** Those that Pier can run, newest first. */
  all: string[];
}

export interface ReleaseNotes {
  version: string;
  date: string;
  /** Markdown. */
  text: string;
}
