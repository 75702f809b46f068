// The build puts this in place of the library's own, which starts `which` for every command and gives it one second.
import { findProgram } from '../changes/programs.ts';

export function whichSync(name: string): string | null {
  return findProgram(name, { PATH: process.env.PATH ?? '' }) ?? null;
}
