import type { Bundle } from './bundle.ts';

/** A file or folder on this machine, or bytes that were pasted, piped or downloaded. */
export type BundleSource = { path: string } | { bytes: Buffer; name?: string };

export async function readBundle(_source: BundleSource): Promise<Bundle> {
  throw new Error('No reader yet.');
}
