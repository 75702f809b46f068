import { createHash } from 'node:crypto';
import { problemOf } from '../../../shared/problem.ts';
import { profileDraftSchema } from '../../../shared/profile.ts';
import type { Catalogue } from '../../gateways/catalogue.ts';
import type { ProviderChecker } from '../../gateways/provider-checker.ts';
import { validate } from '../../platform/validate.ts';
import type { Bundle } from '../bundle.ts';

/** What Pier knows of pi's own providers, and of the shape of one. */
export interface Knowledge {
  catalogue: Catalogue;
  checker: ProviderChecker;
}

/** A bundle as it is being filled. */
export interface Reading extends Knowledge {
  bundle: Bundle;
}

/** The closest thing to this text that a gateway or a profile may be called. */
export function validName(text: unknown, fallback: string): string {
  const words = typeof text === 'string' ? text.slice(0, 200).normalize('NFC') : '';
  const name = [...words.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-').replace(/^[^\p{L}\p{N}]+/u, '')]
    .slice(0, 48)
    .join('');
  return name.replace(/[.-]+$/, '') || fallback;
}

/** Hashed, since it is stored and its parts come from outside. */
export function identityOf(kind: Bundle['kind'], ...parts: unknown[]): string {
  return `${kind}:${createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32)}`;
}

/** A value that the profile cannot take is named and skipped. `origin` is its file and field. */
export function setField(
  { profile, notes }: Bundle,
  field: keyof Bundle['profile'],
  value: unknown,
  origin: string,
): void {
  if (value === undefined || value === null) return;
  try {
    Object.assign(profile, validate(profileDraftSchema.pick({ [field]: true } as { name: true }), { [field]: value }));
  } catch (error) {
    notes.push(`${origin} is left out: ${problemOf(error).message}`);
  }
}

export function addInstructions(bundle: Bundle, text: string, origin: string): void {
  if (!text.trim()) return;
  const { instructions } = bundle.profile;
  setField(bundle, 'instructions', instructions ? `${instructions.trimEnd()}\n\n${text}` : text, origin);
}

export function noteLost({ notes }: Bundle, file: string, fields: string[]): void {
  const outcome = `${fields.length > 1 ? 'they are' : 'it is'} left out`;
  if (fields.length > 0) notes.push(`${file}: a profile has no place for ${fields.join(', ')}, so ${outcome}.`);
}
