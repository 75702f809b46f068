import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../paths.ts';

/** A file that has each licence word for word, and the part of it that names no holder. */
const COPIES: Record<string, [file: string, terms: RegExp]> = {
  MIT: ['LICENSE', /Permission is hereby granted.*/s],
  ISC: ['node_modules/semver/LICENSE', /Permission to use.*/s],
  'Apache-2.0': ['node_modules/@sigstore/core/LICENSE', /Apache License.*END OF TERMS AND CONDITIONS/s],
};

/** These ask for no more than their address. */
const ADDRESSES: Record<string, string> = {
  'CC-BY-3.0': 'https://creativecommons.org/licenses/by/3.0/legalcode',
  'CC0-1.0': 'https://creativecommons.org/publicdomain/zero/1.0/legalcode',
};

/** For a library that names its licence and does not bring the text. */
export function standardTerms(library: string, licence: string): string {
  if (ADDRESSES[licence]) return `The terms are at ${ADDRESSES[licence]}`;
  const copy = COPIES[licence];
  const terms = copy?.[1].exec(readFileSync(join(root, copy[0]), 'utf8'))?.[0];
  if (terms) return terms.trim();
  throw new Error(`${library} has no text of its licence (${licence}). Add one to ${import.meta.filename}.`);
}
