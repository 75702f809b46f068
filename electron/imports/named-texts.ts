import { problemOf } from '../../shared/problem.ts';
import { maskCredentials } from '../trust/mask.ts';
import type { Offer } from './offer.ts';
import { namedTextId } from './pieces.ts';
import { readProse } from './readers/instructions-file.ts';
import type { BundleRecord } from './records.ts';

/** The bundle's prompts, with the text of each file of the user's that has been agreed to. */
export async function withNamedTexts(
  { namedTexts, instructions, basePrompt }: Offer,
  agreed: BundleRecord['code'],
  known: string[],
  notes: string[],
): Promise<Pick<Offer, 'instructions' | 'basePrompt'>> {
  const texts = { instructions: [] as string[], base_prompt: [] as string[] };
  for (const [index, { field }] of namedTexts.entries()) {
    // If the bundle now names another file and that is not ticked, this is still the old one.
    const path = agreed[namedTextId(index)]?.text;
    try {
      if (path) texts[field].push(maskCredentials(await readProse(path), known, path).trim());
    } catch (error) {
      notes.push(`${problemOf(error).message} It is left out.`);
    }
  }
  return {
    instructions: [...texts.instructions, instructions].filter(Boolean).join('\n\n'),
    basePrompt: texts.base_prompt.at(-1) ?? basePrompt,
  };
}
