import { merge } from './merge.ts';

/** The user's own instructions with the bundle's among them, once. `base` is the part that is the bundle's. */
export function mergeInstructions(base: string, ours: string, theirs: string): { text: string; base: string } {
  if (base && ours.includes(base)) {
    const text = theirs ? ours.replace(base, () => theirs) : ours.replace(`\n\n${base}`, '').replace(base, '');
    return { text, base: theirs };
  }
  // The user has edited or removed the bundle's part, or has the same words already.
  if (base || ours.includes(theirs)) return { text: ours, base };
  return { text: ours.trim() ? `${ours.trimEnd()}\n\n${theirs}\n` : `${theirs}\n`, base: theirs };
}

export function mergeBasePrompt(base: string, ours: string, theirs: string): string {
  return merge(base, ours, theirs, { yields: () => false }) as string;
}
