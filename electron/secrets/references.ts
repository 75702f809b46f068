/** What stands in a gateway's file where a key or a header value belongs. */
export type StoredValue =
  | { kind: 'keychain'; account: string; origin: string }
  /** A variable or a command, in pi's syntax or another tool's. It is never sent as it stands, and never run. */
  | { kind: 'foreign' }
  | { kind: 'literal'; text: string };

/** The origin is part of the account's name, so editing a file cannot point a stored secret at another host. */
export function keychainAccount(gateway: string, field: string, origin: string): string {
  return `${gateway}/${field}@${origin}`;
}

export function keychainReference(account: string): string {
  return `{keychain:${account}}`;
}

export function parseStoredValue(value: string): StoredValue {
  const [, account, origin] = /^\{keychain:([^@]+@(.+))\}$/.exec(value) ?? [];
  if (account && origin) return { kind: 'keychain', account, origin };

  const isForeign = /^!|\{env:|\$\{?[A-Za-z_]|^[A-Z][A-Z\d_]*_(KEY|TOKEN|SECRET)$/.test(value.replace(/\$[$!]/g, '.'));
  return isForeign ? { kind: 'foreign' } : { kind: 'literal', text: value.replace(/\$([$!])/g, '$1') };
}

/** pi expands `$NAME` and runs a value that starts with `!`. */
export function escapeLiteral(text: string): string {
  return text.replace(/\$|^!/g, '$$$&');
}
