/** What stands in a file where a key or a header value belongs. Only a literal is ever sent as it stands. */
export type StoredValue =
  | { kind: 'keychain'; account: string; origin: string }
  /** Text with variables in it, such as `Bearer ${TOKEN}`. */
  | { kind: 'variables'; text: string; names: string[] }
  | { kind: 'command'; text: string; command: string }
  | { kind: 'literal'; text: string };

/** pi's escapes, then `{env:NAME}`, `${NAME}` and `$NAME`, and last a bare name that can be nothing else. */
const SYNTAX =
  /\$([$!])|\{env:([^}]*)\}|\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)|^([A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET))$/g;

/** The origin is part of the account's name, so editing a file cannot point a stored secret at another host. */
export function keychainAccount(owner: string, field: string, origin: string): string {
  return `${owner}/${field}@${origin}`;
}

export function keychainReference(account: string): string {
  return `{keychain:${account}}`;
}

export function expandVariables(text: string, lookUp: (name: string) => string): string {
  return text.replace(SYNTAX, (_all, escaped, a, b, c, d) => escaped ?? lookUp(a ?? b ?? c ?? d));
}

export function parseStoredValue(text: string): StoredValue {
  const [, account, origin] = /^\{keychain:([^@]+@(.+))\}$/.exec(text) ?? [];
  if (account && origin) return { kind: 'keychain', account, origin };
  if (text.startsWith('!')) return { kind: 'command', text, command: text.slice(1) };

  const names: string[] = [];
  const literal = expandVariables(text, (name) => String(names.push(name)));
  return names.length > 0 ? { kind: 'variables', text, names } : { kind: 'literal', text: literal };
}

/** pi expands `$NAME` and runs a value that starts with `!`. */
export function escapeLiteral(text: string): string {
  return text.replace(/\$|^!/g, '$$$&');
}
