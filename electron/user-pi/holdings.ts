import { hasKeyInQuery } from '../../shared/credentials.ts';
import { type Fields, fieldsOf } from '../../shared/fields.ts';
import { problemOf } from '../../shared/problem.ts';
import { type Entry, type ServerDraft, serverDraftSchema, serverFields } from '../../shared/profile.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { validate } from '../platform/validate.ts';
import { isSecretEntry } from '../profiles/entries.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { maskCredentials } from '../trust/mask.ts';
import { withoutSecrets } from './followed-settings.ts';
import type { UserPi } from './user-pi.ts';

const CARRIED = [...Object.keys(serverFields), 'type', 'headers', 'env', 'description'];

/** What Pier must take a copy of, because it holds keys or is edited in Pier from then on. */
export interface Holdings {
  /** By id, as entries of models.json. */
  providers: Record<string, Fields>;
  signIns: string[];
  servers: ServerDraft[];
  notes: string[];
}

/** Variables or headers in pi's syntax, with the secrets among them marked. */
export function entriesOf(stored: unknown): Entry[] {
  const entries = Object.entries(fieldsOf(stored)).filter(([, written]) => written !== null);
  return entries.map(([name, written]) => {
    const value = parseStoredValue(String(written));
    const isSecret = value.kind === 'literal' && isSecretEntry(name, String(written));
    return { name, value: isSecret ? value.text : String(written), secret: isSecret };
  });
}

/** It would stand in profile.toml as plain text. */
function holdsLooseKey({ url = '', command = '', args, env, headers }: ServerDraft): boolean {
  const plain = [...env, ...headers].flatMap(({ value = '', secret }) => (secret ? [] : [value]));
  const texts = [...url.split('/'), joinWords([command, ...args]), ...plain];
  return hasKeyInQuery(url) || texts.some((text) => maskCredentials(text, []) !== text);
}

/** An entry of pi's mcp.json. One that cannot be taken is named in the notes. */
export function serverOf(name: string, server: Fields, notes: string[]): ServerDraft[] {
  const lost = Object.keys(server).filter((field) => !CARRIED.includes(field));
  const { headers, env, exposure = 'codemode' } = server;
  try {
    const draft = validate(serverDraftSchema, {
      ...server,
      name,
      exposure,
      headers: entriesOf(headers),
      env: entriesOf(env),
    });
    if (holdsLooseKey(draft)) {
      const fault = 'has a key in its URL or its command, where the keychain cannot hold it';
      notes.push(`The MCP server “${name}” is left out, because it ${fault}. Add it with a secret header or variable.`);
      return [];
    }
    if (lost.length > 0) notes.push(`The MCP server “${name}” comes without its ${lost.join(' and ')}.`);
    return [draft];
  } catch (error) {
    notes.push(`The MCP server “${name}” is left out. ${problemOf(error).message}`);
    return [];
  }
}

/** A file that cannot be read is named, and spares the others. */
export function readHoldings(userPi: UserPi): Holdings {
  const notes: string[] = [];
  const read = (name: string): Fields => {
    try {
      return userPi.read(name);
    } catch (error) {
      notes.push(`${problemOf(error).message} It is left out.`);
      return {};
    }
  };

  const providers = Object.fromEntries(
    Object.entries(fieldsOf(read('models.json').providers)).map(([id, entry]) => [id, fieldsOf(entry)]),
  );
  const signIns: string[] = [];
  const credentials = Object.entries(read('auth.json'));
  // As in pi, a credential in auth.json outranks a key in models.json.
  for (const [id, credential] of credentials) {
    const { type, key } = fieldsOf(credential);
    if (type === 'api_key' && typeof key === 'string') providers[id] = { ...providers[id], apiKey: key };
    if (type !== 'oauth') continue;
    signIns.push(id);
    if (providers[id]) notes.push(`“${id}” is a sign-in, so its entry in models.json is left out.`);
    delete providers[id];
  }

  const servers = Object.entries(fieldsOf(read('mcp.json').mcpServers)).flatMap(([name, server]) =>
    serverOf(name, fieldsOf(server), notes),
  );
  const { withheld } = withoutSecrets(read('settings.json'));
  if (withheld.length > 0)
    notes.push(`Its settings come without ${withheld.join(', ')}, since the agent could read a key there.`);
  if (signIns.length > 0 && credentials.length > signIns.length)
    notes.push('Its auth.json holds keys beside its sign-ins. While those are shared, the agent can read both.');
  return { providers, signIns, servers, notes };
}
