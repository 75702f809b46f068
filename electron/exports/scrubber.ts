import { isUtf8 } from 'node:buffer';
import { isCredentialName, MIN_KEY_LENGTH, namesSecret } from '../../shared/credentials.ts';
import type { ExportReport } from '../../shared/exports.ts';
import type { Fields } from '../../shared/fields.ts';
import type { Foundation } from '../core.ts';
import { secretSites } from '../gateways/secret-sites.ts';
import { ENTRY_TABLES } from '../imports/bundle.ts';
import { type FieldPath, mapStrings } from '../platform/map-strings.ts';
import { isSecretEntry } from '../profiles/entries.ts';
import { escapeLiteral, expandVariables, keychainReference, parseStoredValue } from '../secrets/references.ts';
import { allSlots } from '../secrets/slots.ts';
import { maskCredentials } from '../trust/mask.ts';
import { type StoredProfile, wordsIn } from './stored-profile.ts';

/** A larger file is searched only for the keys that Pier knows. */
const MAX_MASKED_BYTES = 300_000;

/** Takes the secrets out of one export, and keeps account of what stands in for them. */
export class Scrubber {
  readonly #known: string[];
  readonly #notes: string[] = [];
  /** What each variable stands for. */
  readonly #variables = new Map<string, string>();

  /** The secrets that could be read, by their keychain references. */
  readonly #stored: Map<string, string>;

  constructor(known: string[], stored: Map<string, string>) {
    this.#stored = stored;
    this.#known = known.filter((secret) => secret.length >= MIN_KEY_LENGTH);
  }

  /** A key may have been pasted anywhere, so it first learns all that can be had without running anything. */
  static async for({ gateways, secrets }: Foundation, { document }: StoredProfile): Promise<Scrubber> {
    const ofGateways = gateways.list().flatMap(({ provider }) => (provider ? allSlots(provider) : []));
    const keys = ofGateways.filter(({ header }) => !header || isCredentialName(header.name));
    const own = wordsIn(document)
      .map(parseStoredValue)
      .flatMap((value) => (value.kind === 'keychain' ? { value, origin: value.origin } : []));
    const slots = [...keys, ...own];
    const peeked = await Promise.all(slots.map((slot) => secrets.peek(slot)));
    const stored = slots.flatMap(({ value }, index) =>
      value.kind === 'keychain'
        ? (peeked[index] ?? []).map((secret) => [keychainReference(value.account), secret] as const)
        : [],
    );
    return new Scrubber([...new Set([...peeked.flat(), ...secrets.known])], new Map(stored));
  }

  get report(): ExportReport {
    return { variables: [...this.#variables.keys()], notes: this.#notes };
  }

  note(text: string): void {
    this.#notes.push(text);
  }

  gateway<T extends Fields>(id: string, document: T): T {
    const sites = new Map(secretSites(document).map((site) => [site.path.join('\0'), site]));
    return mapStrings(document, (text, path) => {
      const site = sites.get(path.join('\0'));
      if (!site) return this.#elsewhere(text, [id, ...path]);
      return this.#placeholder(text, [id, site.header ?? 'API_KEY'], Boolean(site.header));
    });
  }

  profile<T extends Fields>(document: T): T {
    return mapStrings(document, (text, path) => {
      const [table = '', name = ''] = path.slice(-2).map(String);
      if (!ENTRY_TABLES.includes(table)) return this.#elsewhere(text, path);
      const { kind } = parseStoredValue(text);
      const isSecret =
        isSecretEntry(name, text) ||
        (kind === 'command' && isCredentialName(name)) ||
        (kind === 'literal' && this.#holdsKnown(text));
      if (!isSecret) return text;
      return table === 'env'
        ? this.#placeholder(text, [name])
        : this.#placeholder(text, [path.at(-3) ?? '', name], true);
    });
  }

  /** For what has no place for a placeholder: prose, code, comments and arguments. */
  text(text: string, where: string, file = ''): string {
    const masked = maskCredentials(text, this.#known, file);
    if (masked !== text) this.note(`In ${where}, what looks like a key is replaced by [redacted].`);
    return masked;
  }

  /** Gives nothing for a file that must be left out. */
  file(bytes: Buffer, path: string): Buffer | undefined {
    if (bytes.length <= MAX_MASKED_BYTES && isUtf8(bytes)) return Buffer.from(this.text(bytes.toString(), path, path));
    if (!this.#holdsKnown(bytes)) return bytes;
    this.note(`${path} is left out, because it holds a key.`);
    return undefined;
  }

  #holdsKnown(content: string | Buffer): boolean {
    return this.#known.some((secret) => content.includes(secret));
  }

  /** In a field that is not known to hold a secret, such as an OAuth client's. */
  #elsewhere(text: string, path: FieldPath): string {
    const isNamedSecret = namesSecret(String(path.at(-1))) && /^(?=.*\d)\S{12,}$/.test(text);
    const isSecret = isNamedSecret || parseStoredValue(text).kind === 'keychain' || this.#known.includes(text);
    return isSecret && typeof path.at(-1) === 'string' ? this.#placeholder(text, path.slice(-3)) : text;
  }

  #placeholder(stored: string, words: FieldPath, isHeader = false): string {
    if (parseStoredValue(stored).kind === 'variables') {
      const written = expandVariables(stored, (name) => {
        this.#variables.set(name, stored);
        return `{env:${name}}`;
      });
      return escapeLiteral(written);
    }
    const stem = words
      .join('_')
      .toUpperCase()
      .replace(/[^A-Z\d]+/g, '_')
      .replace(/^(?=\d)/, '_');
    // So that whoever imports this types a bare key, and only once if a header repeats a gateway's.
    const whole = this.#stored.get(stored) ?? stored;
    const scheme = (isHeader && /^Bearer /.exec(whole)?.[0]) || '';
    const secret = whole.slice(scheme.length);
    const [same] = [...this.#variables].find(([, other]) => scheme && other === secret) ?? [];
    let name = same ?? stem;
    for (let count = 2; (this.#variables.get(name) ?? secret) !== secret; count++) name = `${stem}_${count}`;
    this.#variables.set(name, secret);
    return `${scheme}{env:${name}}`;
  }
}
