import type { BundleOrigin } from '../../shared/bundle.ts';
import { folderName } from '../ui/format.ts';

export function hostOf(url: string): string {
  return URL.parse(url)?.host ?? url;
}

/** A file's name, or a download's host. */
export function shortOrigin({ kind, label }: BundleOrigin): string {
  return kind === 'url' ? hostOf(label) : folderName(label);
}
