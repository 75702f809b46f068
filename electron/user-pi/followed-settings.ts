import { isCredential, isCredentialValue, namesSecret } from '../../shared/credentials.ts';
import { type Fields, isFields } from '../../shared/fields.ts';
import { parseStoredValue } from '../secrets/references.ts';

/** pi's own, which it cannot work without. */
const ALWAYS_FOLLOWED = ['httpProxy', 'shellCommandPrefix', 'packages'];
/** The other kind of key. */
const SHORTCUT = /^((ctrl|alt|shift|super|meta|cmd)\+\S+|\S|f\d\d?|tab|enter|escape|space)$/i;

function isSecret(name: string, value: string): boolean {
  const isLiteral = parseStoredValue(value).kind === 'literal' || /\w\$/.test(value);
  if (!isLiteral || !isCredential(name, value) || SHORTCUT.test(value)) return false;
  return namesSecret(name) || isCredentialValue(value);
}

/** An extension may keep its key in settings.json, and the agent can read the copy that Pier makes. */
export function withoutSecrets(settings: Fields): { followed: Fields; withheld: string[] } {
  const withheld: string[] = [];
  const clean = (value: unknown, path: string[]): unknown => {
    if (ALWAYS_FOLLOWED.includes(path.join('.'))) return value;
    if (Array.isArray(value)) return value.map((item) => clean(item, path)).filter((item) => item !== undefined);
    if (isFields(value))
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, clean(inner, [...path, name])]));
    if (typeof value !== 'string' || !isSecret(path.at(-1) ?? '', value)) return value;
    withheld.push(path.join('.'));
    return undefined;
  };
  return { followed: clean(settings, []) as Fields, withheld: [...new Set(withheld)] };
}
