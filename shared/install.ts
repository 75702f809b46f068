/** One runnable pi. */
export interface Install {
  /** What a profile's `pi` field holds to pin it. */
  id: string;
  version: string;
  source: 'built-in' | 'managed' | 'found';
  /** The real path of the script, or the standalone program, that starts pi. */
  path: string;
  /** What it cannot do that the built-in one can, in sentences. */
  lacks: string[];
}

/** What the registry offers. */
export interface Releases {
  /** A version later than every install. */
  newer?: string;
}
