import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Additions } from '../launch/additions.ts';
import { CONTEXT_FILES } from '../launch/context-revision.ts';
import { isWithin } from '../platform/paths.ts';
import { wholeSkill } from '../platform/skill-folder.ts';
import { type Parcel, packParcel, pathInParcel } from './parcels.ts';
import { STAND_INS } from './protocol.ts';

/** These describe this machine, and a proxy's address may hold a password. */
const LOCAL_SETTINGS = ['shellPath', 'shellCommandPrefix', 'npmCommand', 'httpProxy'];

/** A home folder is no skill. */
function shippedFor(path: string): string {
  return isWithin(wholeSkill(path), realpathSync.native(homedir())) ? path : wholeSkill(path);
}

/** Packs the files that a launch names, and names them as the host will have them. */
export async function ship(additions: Additions, agentDir: string): Promise<{ additions: Additions; parcel?: Parcel }> {
  const prose: string[] = [];
  const code: string[] = [];
  const into =
    (roots: string[]) =>
    (written: string): string[] => {
      const [, off = '', path = ''] = /^(-?)(.*)$/s.exec(written) ?? [];
      if (!existsSync(path)) return [];
      const real = realpathSync.native(path);
      if (!off) roots.push(real);
      return [off + STAND_INS.files + pathInParcel(real)];
    };
  // The rest of an agent dir may hold an extension's keys.
  const links = [...CONTEXT_FILES, 'skills', 'prompts'].flatMap((name) =>
    into(prose)(additions.links[name] ?? join(agentDir, name)).map((target) => [name, target]),
  );
  const settings = Object.fromEntries(
    Object.entries(additions.settings).filter(([name]) => !LOCAL_SETTINGS.includes(name)),
  );
  const shipped = {
    extensions: additions.extensions.flatMap(into(code)),
    skills: additions.skills.flatMap(into(prose)),
    prompts: additions.prompts.flatMap(into(prose)),
    basePrompt: additions.basePrompt && into(prose)(additions.basePrompt)[0],
    appendedPrompts: additions.appendedPrompts.flatMap(into(prose)),
  };
  return {
    additions: { ...shipped, themes: [], settings, links: Object.fromEntries(links) },
    parcel: await packParcel(prose.map(shippedFor), code),
  };
}
