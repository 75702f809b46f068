import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { problemOf } from '../../../shared/problem.ts';
import { expandTilde, isWithin } from '../../platform/paths.ts';
import type { Bundle, NamedText } from '../bundle.ts';
import { decodeText } from './documents.ts';
import { readFileWithin, refuseUnreadable } from './folder.ts';
import { LIMITS } from './limits.ts';

/** Gives the text of a file that came along. Any other is left for the review to ask about, or gets a note. */
export type InstructionsReader = (
  origin: string,
  written: string,
  field: NamedText['field'],
) => Promise<string | undefined>;

const PROSE = /\.(md|markdown|txt)$/i;

export async function readProse(path: string): Promise<string> {
  return decodeText(path, (await readFileWithin(path, LIMITS.instructionsBytes)).bytes);
}

async function locate(folder: string | undefined, parts: string[]): Promise<string> {
  if (!folder && !parts.some(isAbsolute)) throw new Error('Its path is relative, and the agent has no “cwd”.');
  const named = resolve(folder ?? '', ...parts);
  // On Windows, merely looking at a share's path signs in to its host.
  if (named.startsWith('\\\\')) throw new Error('It is on a network share.');
  const path = await realpath(named).catch(refuseUnreadable(named));
  if (!PROSE.test(path) || !(await stat(path)).isFile()) throw new Error('It is not a Markdown or text file.');
  return path;
}

async function cameAlong(folder: string, path: string): Promise<boolean> {
  const [top, home] = await Promise.all([realpath(folder), realpath(homedir()).catch(homedir)]);
  const parts = relative(top, path).split(sep);
  // Below the home folder lies everything, whether or not it came with the agent.
  const isTooWide = isWithin(top, home) && parts.length > 1;
  return isWithin(top, path) && !isTooWide && !/\.txt$/i.test(path) && !parts.some((part) => part.startsWith('.'));
}

/** The text goes to a gateway that the same outside file may have chosen, so that file cannot choose it alone. */
export function instructionsReader(
  { profile, notes, namedTexts }: Bundle,
  folder: string | undefined,
): InstructionsReader {
  return async (origin, written, field) => {
    try {
      const path = await locate(
        folder,
        [profile.cwd ?? '', written].map((part) => expandTilde(part)),
      );
      if (!folder || !(await cameAlong(folder, path))) return void namedTexts.push({ field, path });
      const text = await readProse(path);
      notes.push(`${origin}: the text of ${path} is copied into the instructions, which the model is sent.`);
      return text;
    } catch (error) {
      notes.push(
        `${origin} names ${written}, which is left out. ${problemOf(error).message} Paste its text into the profile’s instructions.`,
      );
      return undefined;
    }
  };
}
