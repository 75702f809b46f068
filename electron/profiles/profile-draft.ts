import { isDeepStrictEqual } from 'node:util';
import { PierError } from '../../shared/problem.ts';
import type { ProfileDraft, ServerDraft } from '../../shared/profile.ts';
import { type StoredEntries, storeEntries, TO_THE_AGENT } from './entries.ts';
import { writeHttpTools } from './http-tool-tables.ts';
import { sortArguments } from './pi-arguments.ts';
import { profileSchema } from './profile-file.ts';
import type { TomlTable } from './toml.ts';

type Secrets = Map<string, string>;

const DEFAULTS: TomlTable = profileSchema.parse({});

function serverTable(draft: ServerDraft, stored: TomlTable, secrets: Secrets): TomlTable {
  const { url, command, args, cwd, timeout, enabled, exposure, bridge, allow_read_only } = draft;
  const entries = (field: 'headers' | 'env', origin: string): StoredEntries | undefined =>
    storeEntries(draft[field], (stored[field] ?? {}) as StoredEntries, { origin, field: 'mcp', secrets });
  return {
    ...stored,
    url,
    command,
    args: command && args.length > 0 ? args : undefined,
    cwd: command && cwd,
    timeout,
    enabled: enabled && !('enabled' in stored) ? undefined : enabled,
    exposure: exposure === 'direct' && !('exposure' in stored) ? undefined : exposure,
    bridge: bridge || undefined,
    allow_read_only: allow_read_only || undefined,
    headers: url ? entries('headers', new URL(url).origin) : undefined,
    env: url ? undefined : entries('env', TO_THE_AGENT),
  };
}

/** A profile's document with the draft applied, and the secrets that must be in the keychain before it is saved. */
export function applyDraft(stored: TomlTable, draft: ProfileDraft): { document: TomlTable; secrets: Secrets } {
  const { name: _name, instructions: _added, base_prompt: _base, env, mcp, http_tools, ...fields } = draft;
  const [refused] = sortArguments(fields.args ?? [], 'profile').refused;
  if (refused)
    throw new PierError({ code: 'invalid', message: `Not saved: ${refused}.`, hint: 'Remove it.', field: 'args' });

  const document = { ...stored };
  const secrets: Secrets = new Map();
  for (const [field, value] of Object.entries(fields)) {
    // The mode is always written, since it is what a reader of the file most needs to see.
    // A guarded profile's tools have another default.
    const isStated = field === 'permissions' || (field === 'tools' && (fields.guard ?? stored.guard));
    const isNeedless = !isStated && isDeepStrictEqual(value, DEFAULTS[field]);
    if (value !== undefined) document[field] = value === null || isNeedless ? undefined : value;
  }
  if (env !== undefined) {
    const to = { origin: TO_THE_AGENT, field: 'env', secrets };
    document.env = storeEntries(env ?? [], (stored.env ?? {}) as StoredEntries, to);
  }
  if (mcp !== undefined) {
    const servers = (stored.mcp ?? {}) as Record<string, TomlTable>;
    const tables = (mcp ?? []).map((server) => [server.name, serverTable(server, servers[server.name] ?? {}, secrets)]);
    document.mcp = tables.length > 0 ? Object.fromEntries(tables) : undefined;
  }
  if (http_tools !== undefined)
    document.http_tools = writeHttpTools(http_tools ?? [], (stored.http_tools ?? {}) as TomlTable, secrets);
  return { document, secrets };
}
