import { type Fields, isFields } from '../../shared/field-spec.ts';
import { problemOf } from '../../shared/problem.ts';
import { type Entry, type ServerDraft, serverDraftSchema } from '../../shared/profile.ts';
import { validate } from '../platform/validate.ts';
import { isSecretEntry } from '../profiles/entries.ts';
import { parseStoredValue } from '../secrets/references.ts';
import type { UserPi } from './user-pi.ts';

const CARRIED = [
  'type',
  'url',
  'command',
  'args',
  'cwd',
  'timeout',
  'enabled',
  'exposure',
  'headers',
  'env',
  'description',
];

/** What Pier must take a copy of, because it holds keys or is edited in Pier from then on. */
export interface Holdings {
  /** By id, as entries of models.json. */
  providers: Record<string, Fields>;
  signIns: string[];
  servers: ServerDraft[];
  notes: string[];
}

const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

function entriesOf(stored: unknown): Entry[] {
  return Object.entries(fieldsOf(stored)).map(([name, written]) => {
    const value = parseStoredValue(String(written));
    const isSecret = value.kind === 'literal' && isSecretEntry(name, String(written));
    return { name, value: isSecret ? value.text : String(written), secret: isSecret };
  });
}

function serverOf(name: string, server: Fields, notes: string[]): ServerDraft[] {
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
  // As in pi, a credential in auth.json outranks a key in models.json.
  for (const [id, credential] of Object.entries(read('auth.json'))) {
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
  return { providers, signIns, servers, notes };
}
