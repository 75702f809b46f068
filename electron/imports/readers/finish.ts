import { PierError } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import { mapStrings } from '../../platform/map-strings.ts';
import { maskCredentials } from '../../trust/mask.ts';
import type { Bundle } from '../bundle.ts';
import { LIMITS } from './limits.ts';
import { reference, variableName } from './values.ts';

const MAX_NOTE_LENGTH = 600;

/** A note or an error names fields and files, whose names come from outside and may go to a terminal. */
export function printable(text: string): string {
  const short = text.length > MAX_NOTE_LENGTH ? `${text.slice(0, MAX_NOTE_LENGTH)}…` : text;
  return maskCredentials(short.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' '), []);
}

/** A file from outside must not point into this keychain, so each such reference becomes a key to ask for. */
function withoutKeychain<T>(bundle: Bundle, owner: string, value: T, names: Map<string, string>): T {
  return mapStrings(value, (text) =>
    text.replace(/\{keychain:[^}]*\}?/g, (written) => {
      const name = names.get(written) ?? variableName(`${owner}_KEY${names.size > 0 ? `_${names.size + 1}` : ''}`);
      names.set(written, name);
      bundle.wanted.push(name);
      return reference(name);
    }),
  );
}

/** What holds for every kind of bundle. */
export function finish(bundle: Bundle): Bundle {
  const names = new Map<string, string>();
  const { instructions: _added, base_prompt: _base, ...fields } = bundle.profile;
  const profile = { ...bundle.profile, ...withoutKeychain(bundle, bundle.name, fields, names) };
  const gateways = Object.fromEntries(
    Object.entries(bundle.gateways).map(([id, entry]) => [id, withoutKeychain(bundle, id, entry, names)]),
  );

  const all = [...new Set(bundle.notes)];
  const notes = all.slice(0, LIMITS.notes).map(printable);
  if (all.length > notes.length)
    notes.push(
      `There ${all.length - notes.length === 1 ? 'is' : 'are'} ${counted(all.length - notes.length, 'more note')}.`,
    );
  // A file of settings may rightly come to nothing but its notes.
  if (
    bundle.kind !== 'pi-folder' &&
    bundle.kind !== 'pier' &&
    Object.keys({ ...gateways, ...profile, ...bundle.namedTexts }).length === 0
  )
    throw nothingUsable(notes);

  const used = new Set([...JSON.stringify([gateways, profile]).matchAll(/\$\{?(\w+)/g)].map(([, name]) => name));
  return { ...bundle, gateways, profile, notes, wanted: [...new Set(bundle.wanted)].filter((name) => used.has(name)) };
}

export function nothingUsable(notes: string[]): PierError {
  const message = ['It holds nothing that Pier can use.', ...notes.slice(0, 1)].join(' ');
  const details = notes.slice(1, LIMITS.notes).map(printable).join('\n') || undefined;
  return new PierError({ code: 'invalid', message, hint: 'Correct it and import it again.', details });
}
