/** One runnable pi. */
export interface Install {
  /** What a profile's `pi` field holds to pin it. */
  id: string;
  version: string;
  source: 'built-in';
  /** The script that starts pi. */
  path: string;
}

/** What the registry offers. */
export interface Releases {
  /** A version later than every install. */
  newer?: string;
}
