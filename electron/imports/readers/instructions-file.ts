import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { problemOf } from '../../../shared/problem.ts';
import { expandTilde, isWithin } from '../../platform/paths.ts';
import type { Bundle } from '../bundle.ts';
import { decodeText } from './documents.ts';
import { readFileWithin, refuseUnreadable } from './folder.ts';
import { LIMITS } from './limits.ts';

/** Gives the text of the file, or nothing. Either way it leaves a note. */
export type InstructionsReader = (origin: string, written: string) => Promise<string | undefined>;

const MARKDOWN = /\.(md|markdown)$/i;

async function readBeside(
  folder: string | undefined,
  cwd: string,
  written: string,
): Promise<[path: string, text: string]> {
  const outside = new Error(
    'Pier reads only a Markdown file that lies in the folder of the agent’s own file, or below it.',
  );
  if (!folder) throw outside;
  const named = resolve(folder, expandTilde(cwd), expandTilde(written));
  // On Windows, merely looking at a share's path signs in to its host.
  if (!MARKDOWN.test(named) || named.startsWith('\\\\')) throw outside;
  const [top, home, path] = await Promise.all([
    realpath(folder),
    realpath(homedir()).catch(homedir),
    realpath(named).catch(refuseUnreadable(named)),
  ]);
  const parts = relative(top, path).split(sep);
  // Below the home folder lies everything, whether or not it came with the agent.
  const isTooWide = isWithin(top, home) && parts.length > 1;
  if (!isWithin(top, path) || isTooWide || !MARKDOWN.test(path) || parts.some((part) => part.startsWith('.')))
    throw outside;
  return [path, decodeText(path, (await readFileWithin(path, LIMITS.documentBytes)).bytes)];
}

/**
 * What is read here goes to a gateway that the same outside file may have chosen. So it is only ever a Markdown file that
 * came along with it, and never one that a download or pasted text names.
 */
export function instructionsReader({ profile, notes }: Bundle, folder: string | undefined): InstructionsReader {
  return async (origin, written) => {
    try {
      const [path, text] = await readBeside(folder, profile.cwd ?? '', written);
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
