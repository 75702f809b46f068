import { isCredentialName } from '../../shared/credentials.ts';
import { redact } from '../secrets/redact.ts';

/** A name, and a value that is one long word with a digit in it: too little room to hide code in. */
const ASSIGNMENT = /([\w-]{1,80})(["']?\s{0,9}[=:]\s{0,9}["']?(?:Bearer |Basic )?)((?=[\w+/=-]*\d)[\w+/=-]{12,})/g;

const URL_PASSWORD = /(:\/\/[\w.%-]{0,80}:)[\w.%!*+~-]{1,200}@/g;

/** The user's files and variables may hold a key, which neither a window nor Pier's record of a review may. */
export function maskCredentials(text: string, known: string[]): string {
  const masked = text
    .replace(URL_PASSWORD, '$1[redacted]@')
    .replace(ASSIGNMENT, (all, name, sign) => (isCredentialName(name) ? `${name}${sign}[redacted]` : all));
  // A short stand-in for a key, such as "ollama", may well be a word of the code.
  return redact(
    masked,
    known.filter((secret) => secret.length >= 12),
  );
}
