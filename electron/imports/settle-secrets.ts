import { createHmac, randomUUID } from 'node:crypto';
import type { ImportChoices, ReviewedSecret } from '../../shared/bundle.ts';
import { tokenOf } from '../../shared/credentials.ts';
import { capitalized, listed } from '../../shared/text.ts';
import type { Environment } from '../launch/login-environment.ts';
import { newAccount, TO_THE_AGENT } from '../profiles/entries.ts';
import { expandVariables, keychainAccount, keychainReference, parseStoredValue } from '../secrets/references.ts';
import { keyOf, setIn, valueIn } from './document-paths.ts';
import type { Offer } from './offer.ts';
import type { BundleRecord } from './records.ts';
import { byPath, type Documents, describeSite, type Site, sitesIn } from './sites.ts';

export const NO_CHOICES: ImportChoices = { code: [], variables: [], keys: {}, allowReadOnly: false };

interface Context {
  offer: Offer;
  record?: BundleRecord;
  choices: ImportChoices;
  environment: Environment;
  fingerprintKey: string;
  /** Ids in Pier, by id in the bundle. */
  gatewayIds: Map<string, string>;
  /** Whether what was last imported at a site is needed, and gone from the keychain. */
  isLost(base: Site): Promise<boolean>;
  /** Without one, a secret that seems lost is asked for again, but keeps its place in case the keychain comes back. */
  hasKeychain: boolean;
}

export interface SettledSecrets {
  rows: ReviewedSecret[];
  /** By account. Each is new, so that an undo finds the old one as it was. */
  keys: Map<string, string>;
  fingerprints: Record<string, string>;
  /** The sites that get a new secret, or a reference that was just agreed to, by key. */
  fresh: Map<string, Site>;
  /** The sites that go without, with the variables that they asked for. */
  lacking: (Site & { names: string[] })[];
}

function accountFor({ path, origin }: Site, gatewayIds: Map<string, string>): string {
  const [top, id = ''] = path;
  const field = path.at(-1) ?? '';
  if (top !== 'gateways') return newAccount(field, origin);
  return keychainAccount(gatewayIds.get(id) ?? id, `${encodeURIComponent(field)}~${randomUUID().slice(0, 8)}`, origin);
}

/**
 * For a secret that was not given. A server's or a tool's header keeps its place, so that its failure names it. Anywhere
 * else, a missing secret would stop every prompt.
 */
function standIn({ path, origin }: Site): string | undefined {
  if (path[0] !== 'profile' || origin === TO_THE_AGENT) return undefined;
  return keychainReference(keychainAccount('profiles/missing', path.at(-1) ?? '', origin));
}

function describeUses(sites: Site[], gatewayIds: Map<string, string>): Pick<ReviewedSecret, 'label' | 'hosts'> {
  const uses = [...new Set(sites.map(({ path }) => describeSite(path, gatewayIds)))];
  const named = uses.length > 3 ? [...uses.slice(0, 2), `${uses.length - 2} more`] : uses;
  const hosts = sites.flatMap(({ origin }) => (origin === TO_THE_AGENT ? [] : new URL(origin).host));
  return { label: capitalized(listed(named)), hosts: [...new Set(hosts)] };
}

/**
 * Puts at each site of `theirs` what is to be stored there. A variable that the user has not agreed to is taken out,
 * since a reference that stands in a file is used.
 */
export async function settleSecrets(theirs: Documents, context: Context): Promise<SettledSecrets> {
  const { offer, record, choices, environment, fingerprintKey, gatewayIds, isLost, hasKeychain } = context;
  const settled: SettledSecrets = { rows: [], keys: new Map(), fingerprints: {}, fresh: new Map(), lacking: [] };
  const former = byPath(record ? sitesIn(record.base) : []);
  const rows = new Map<string, { id: string; name?: string; sites: Site[]; isNews: boolean; rotates: boolean }>();

  for (const site of sitesIn(theirs)) {
    const { path, text, origin } = site;
    const key = keyOf(path);
    const value = parseStoredValue(text);
    if (value.kind === 'command') continue;
    const literal = offer.literals.get(key);
    const base = former.get(key);
    const fingerprint = createHmac('sha256', literal === undefined ? '' : fingerprintKey)
      .update(`${origin} ${literal ?? text}`)
      .digest('hex');
    const isHeld = base?.origin === origin && !(await isLost(base));
    const canStay = base?.origin === origin && (isHeld || !hasKeychain);
    const isSettled = isHeld && record?.fingerprints[key] === fingerprint;

    const side = origin === TO_THE_AGENT ? ':agent' : '';
    const idOf = (name: string): string => `variable:${name}${side}`;
    const names = value.kind === 'variables' ? value.names : [];
    for (const name of literal === undefined ? names : [undefined]) {
      const group = name ? idOf(name) : `${side} ${tokenOf(literal ?? '')}`;
      const row = rows.get(group) ?? {
        id: name ? group : `key:${path.join('/')}`,
        name,
        sites: [],
        isNews: false,
        rotates: false,
      };
      row.sites.push(site);
      row.isNews ||= !isSettled;
      row.rotates ||= !name && isHeld && !isSettled;
      rows.set(group, row);
    }

    // Unless the variable stands for a whole header, the scheme is there already.
    const isWhole = path.at(-2) === 'headers' && !/^Bearer /i.test(text);
    const typed = (name: string): string | undefined =>
      choices.keys[idOf(name)]?.replace(isWhole ? '' : /^Bearer +/i, '');
    const isGiven =
      literal === undefined ? names.every((name) => typed(name) || choices.variables.includes(idOf(name))) : !isSettled;
    if (!isGiven) {
      setIn(theirs, path, canStay ? base.text : standIn(site));
      if (canStay) settled.fingerprints[key] = record?.fingerprints[key] ?? '';
      else settled.lacking.push({ ...site, names });
      continue;
    }
    const secret = names.some(typed)
      ? expandVariables(text, (name) => typed(name) ?? environment[name] ?? '')
      : literal;
    if (secret !== undefined) {
      const account = accountFor(site, gatewayIds);
      settled.keys.set(account, secret);
      setIn(theirs, path, keychainReference(account));
    }
    settled.fingerprints[key] = fingerprint;
    settled.fresh.set(key, site);
  }

  settled.rows = [...rows.values()].map(({ id, name, sites, isNews, rotates }) => {
    const source = name && offer.wanted.includes(name) ? 'wanted' : 'variable';
    return {
      id,
      ...describeUses(sites, gatewayIds),
      from: isNews ? (name ? source : 'bundle') : 'stored',
      variable: name ? { name, isSet: Boolean(environment[name]?.trim()) } : undefined,
      rotates: rotates || undefined,
    };
  });
  return settled;
}

/** A piece that was not ticked keeps its old key, so the new one must still count as new at the next import. */
export function storedFingerprints(
  { fingerprints, fresh }: SettledSecrets,
  stored: Documents,
  record: BundleRecord | undefined,
): Record<string, string> {
  const kept = [...fresh].flatMap(([key, { path }]) => {
    const text = valueIn(stored, path);
    const isOld = text === valueIn(record?.base, path) && parseStoredValue(String(text)).kind === 'keychain';
    return isOld ? [[key, record?.fingerprints[key] ?? '']] : [];
  });
  return { ...fingerprints, ...Object.fromEntries(kept) };
}
