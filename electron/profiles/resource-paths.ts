import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError } from '../../shared/problem.ts';
import type { ProfileDraft } from '../../shared/profile.ts';
import { expandTilde } from '../platform/paths.ts';
import type { TomlTable } from './toml.ts';

const LISTS = ['packages', 'extensions', 'skills', 'prompts'] as const;
const NPM_NAME = /^(@[\w.-]+\/)?\w[\w.-]*(@[^/]+)?$/;

function hintFor(field: (typeof LISTS)[number], written: string): string {
  if (!NPM_NAME.test(written) || /\.([cm]?[jt]s|md)$/.test(written))
    return 'Check the path, or choose it with the button.';
  return `For a package from npm, enter \`npm:${written}\`${field === 'packages' ? '' : ' under Packages'}.`;
}

/** A path that leads nowhere would stop the profile. One that is stored already does not stand in the way. */
export function requireNewPaths(folder: string, stored: TomlTable, draft: ProfileDraft): void {
  for (const field of LISTS) {
    const known = [stored[field]].flat();
    for (const written of draft[field] ?? []) {
      if (known.includes(written) || (field === 'packages' && isRemotePackage(written))) continue;
      if (existsSync(resolve(folder, expandTilde(written)))) continue;
      const message = `There is no file or folder “${written}”.`;
      throw new PierError({ code: 'not_found', message, hint: hintFor(field, written), field });
    }
  }
}
