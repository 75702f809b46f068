import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { freeName } from '../../../shared/name.ts';
import { mapStrings } from '../../platform/map-strings.ts';
import { escapeLiteral } from '../../secrets/references.ts';
import { serverOf } from '../../user-pi/holdings.ts';
import type { Bundle } from '../bundle.ts';
import { asNumber } from './documents.ts';
import { LIMITS, requireCount, requireSize } from './limits.ts';
import { reference, splitWords, variableName } from './values.ts';

export interface ServerList {
  servers: Fields;
  /** Whether `$NAME` and `!command` mean what they do in pi. */
  isPiSyntax: boolean;
  isInMilliseconds?: boolean;
}

const URL_FIELDS = ['url', 'serverUrl', 'httpUrl'];
/** Other tools' names for what is carried, and Pier's own switches, which only its own export may set. */
const CONSUMED = [
  ...URL_FIELDS,
  'transport',
  'transportType',
  'source',
  'name',
  'disabled',
  'environment',
  'bearerToken',
  'bearerTokenEnv',
  'bearer_token_env_var',
  'bridge',
  'allow_read_only',
];
/** `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}` and `{env:NAME}`. The group makes `split` keep them. */
const REFERENCE = /(\$\{[A-Za-z_]\w*(?::[^{}]*)?\}|\{env:[A-Za-z_]\w*\})/;
const FOREIGN_REFERENCE = /\{(env|input|file|config|command):/;
const MAX_SECONDS = 3600;

const isServer = (entry: unknown): boolean =>
  isFields(entry) &&
  ['command', ...URL_FIELDS].some(
    (field) => typeof entry[field] === 'string' || (field === 'command' && field in entry),
  );

/** Under the key of pi and Claude, VS Code, Zed or opencode. */
export function wrappedServers(document: Fields): ServerList | undefined {
  const { mcpServers, servers, context_servers, mcp } = document;
  if (isFields(mcpServers)) return { servers: mcpServers, isPiSyntax: true };
  const list = [servers, context_servers, fieldsOf(mcp).servers].find((entry) => isFields(entry) && !isServer(entry));
  if (list) return { servers: list as Fields, isPiSyntax: false };
  return isFields(mcp) && !isServer(mcp) ? { servers: mcp, isPiSyntax: false, isInMilliseconds: true } : undefined;
}

export function bareServers(document: Fields): ServerList | undefined {
  return Object.values(document).some(isServer) ? { servers: document, isPiSyntax: true } : undefined;
}

function toPiSyntax({ wanted, notes }: Bundle, origin: string, text: string, isPiSyntax: boolean): string {
  if (isPiSyntax && text.startsWith('!')) return text;
  const convert = (part: string, index: number): string => {
    if (index % 2 === 0) return isPiSyntax ? part : escapeLiteral(part);
    const [, head = '', tail] = /\{(\w+)(?::(.*))?\}/s.exec(part) ?? [];
    if (tail === undefined) return part;
    if (head === 'input') wanted.push(variableName(tail));
    if (head === 'input' || head === 'env') return reference(head === 'env' ? tail : variableName(tail));
    notes.push(`${origin} reads ${head} from your environment, and has no default for it here.`);
    return reference(head);
  };
  return text.split(REFERENCE).map(convert).join('');
}

/** pi starts a server in the working folder, and knows `~`. */
function withFolders<T>(value: T): T {
  return mapStrings(value, (text) =>
    text.replace(/\$\{workspace(Folder|Root)\}/g, '.').replace(/^\$\{(userHome|HOME)\}(?=\/)/, '~'),
  );
}

/** opencode has one list, Zed had an object, and Cursor takes one line. */
function commandOf({ command, args, env, environment }: Fields): Fields {
  if (isFields(command)) return { command: command.path, args: command.args, env: command.env };
  const isLine = typeof command === 'string' && args === undefined && /^\w[\w.-]* /.test(command);
  const [program, ...first] = isLine ? splitWords(command) : [command].flat();
  const words = [...first, ...[args ?? []].flat()].map((word) => (typeof word === 'number' ? String(word) : word));
  return { command: program, args: words, env: env ?? environment };
}

function authorization({ bearerToken, bearerTokenEnv, bearer_token_env_var }: Fields): Fields {
  const variable = bearerTokenEnv ?? bearer_token_env_var;
  const token = typeof variable === 'string' ? reference(variable) : bearerToken;
  return typeof token === 'string' ? { Authorization: `Bearer ${token}` } : {};
}

function inPiShape(bundle: Bundle, origin: string, server: Fields, list: ServerList): Fields {
  const url = URL_FIELDS.map((field) => server[field]).find(Boolean);
  const { env, ...program } = commandOf(server);
  const values = (entries: unknown): Fields =>
    mapStrings(withFolders(fieldsOf(entries)), (text) => toPiSyntax(bundle, origin, text, list.isPiSyntax));
  const timeout = asNumber(server.timeout);
  const isInMilliseconds = typeof timeout === 'number' && (list.isInMilliseconds || timeout > MAX_SECONDS);
  if (isInMilliseconds && !list.isInMilliseconds)
    bundle.notes.push(`${origin} has a “timeout” of ${timeout}, which is taken for milliseconds.`);
  const isSaid = ([field, value]: [string, unknown]): boolean =>
    value !== null &&
    !CONSUMED.includes(field) &&
    !(field === 'auth' && value === 'bearer') &&
    !(field === 'directTools' && value === true);
  return {
    ...Object.fromEntries(Object.entries(server).filter(isSaid)),
    ...withFolders({ ...program, cwd: server.cwd ?? undefined }),
    ...(server.directTools ? { exposure: 'direct' } : {}),
    url,
    timeout: isInMilliseconds ? timeout / 1000 : (timeout ?? undefined),
    enabled: server.disabled ? false : (server.enabled ?? true),
    headers: values({ ...authorization(server), ...fieldsOf(server.headers) }),
    env: values(env),
  };
}

function faultOf(
  { type, transport, transportType }: Fields,
  { url, command, args, cwd, env, headers }: Fields,
): string | undefined {
  if ([type, transport, transportType].includes('sse'))
    return 'it uses SSE, which pi does not speak. Most such servers also answer at /mcp';
  if (REFERENCE.test(String(url)) || FOREIGN_REFERENCE.test(JSON.stringify([command, args, cwd])))
    return 'it has a variable in its URL or its command, where pi fills in none';
  return JSON.stringify([env, headers]).includes('{file:')
    ? 'it takes a value from a file, which pi cannot do'
    : undefined;
}

/** `exposure` is for the servers that state none. */
export function addServers(bundle: Bundle, file: string, list: ServerList, exposure: 'direct' | 'codemode'): void {
  const drafts = [...(bundle.profile.mcp ?? [])];
  requireCount('MCP servers', drafts.length + Object.keys(list.servers).length, LIMITS.servers);
  for (const [written, entry] of Object.entries(list.servers)) {
    if (written === '$schema') continue;
    const origin = `${file}: the MCP server “${written}”`;
    requireSize(origin, JSON.stringify(entry).length, LIMITS.serverBytes);
    const server = inPiShape(bundle, origin, fieldsOf(entry), list);
    const fault = faultOf(fieldsOf(entry), server);
    if (fault) {
      bundle.notes.push(`${origin} is left out, because ${fault}.`);
      continue;
    }
    const stem = /^[\w-]{1,40}$/.test(written)
      ? written
      : written
          .replace(/[^\w-]+/g, '-')
          .replace(/^-|-$/g, '')
          .slice(0, 36) || 'server';
    // pi takes dashes and underscores in a server's name for the same.
    const plain = (name: string): string => name.replaceAll('_', '-');
    const free = freeName(
      plain(stem),
      drafts.map(({ name }) => plain(name)),
    );
    const name = stem + free.slice(stem.length);
    if (name !== written) bundle.notes.push(`${origin} is named “${name}” here.`);
    const notes: string[] = [];
    drafts.push(...serverOf(name, { exposure, ...server }, notes));
    bundle.notes.push(...notes.map((note) => `${file}: t${note.slice(1)}`));
  }
  if (drafts.length > 0) bundle.profile.mcp = drafts;
}
