import { splitModel } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Foundation } from '../core.ts';
import { type Gateway, modelsOf } from '../gateways/gateway-store.ts';
import { readText } from '../home/files.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { mapStrings } from '../platform/map-strings.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { parseToml, type TomlTable } from '../profiles/toml.ts';

/** A profile as its files have it. Exports work from the document, so they carry fields that they do not know. */
export interface StoredProfile {
  profile: Profile;
  folder: string;
  text: string;
  document: TomlTable;
  /** By file name, those that it has. */
  prompts: Record<string, string>;
  gateways: Gateway[];
}

/** Its strings, and the names that lead to them. */
export function wordsIn(document: TomlTable): string[] {
  const words: string[] = [];
  mapStrings(document, (text, path) => {
    words.push(text, ...path.map(String));
    return text;
  });
  return [...new Set(words)];
}

export function readStoredProfile({ home, profiles, gateways }: Foundation, name: string): StoredProfile {
  if (name === TOUR) {
    const message = 'The Tour is built in, so there is nothing to export.';
    throw new PierError({ code: 'forbidden', message, hint: 'Export a profile of your own.' });
  }
  const profile = profiles.get(name);
  const path = home.profileFile(name);
  const text = readText(path) ?? '';
  const document = parseToml(path, text, { section: 'profiles', id: name });

  const listed = wordsIn(document).flatMap((word) => {
    const { gateway, id } = splitModel(word);
    return modelsOf(gateways.findListed(gateway)).some((model) => model.id === id) ? gateway : [];
  });
  const main = profile.model ? [splitModel(profile.model).gateway] : [];
  const used = [...new Set([...main, ...listed, ...(profile.gateways ?? [])])].map((id) => {
    const gateway = gateways.find(id);
    if (!gateway) throw gateways.missing(id);
    if (!gateway.signIn) gateways.provider(id); // Throws for a file that cannot be read, whose secrets cannot be found.
    return gateway;
  });

  const prompts = Object.entries(PROMPT_FILES).flatMap(([kind, file]) => {
    const words = readText(home.instructionsFile(name, kind as keyof typeof PROMPT_FILES));
    return words === undefined ? [] : [[file, words]];
  });
  const folder = home.profileFolder(name);
  return { profile, folder, text, document, prompts: Object.fromEntries(prompts), gateways: used };
}
