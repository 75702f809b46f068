import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { capitalized, counted } from '../../shared/text.ts';
import { keychainAccountsIn } from '../gateways/secret-sites.ts';
import { FORMAT } from '../home/files.ts';
import { toolOwner } from '../http-tools/backend.ts';
import { jsonPieces } from '../platform/json-pieces.ts';
import { accountsIn } from '../profiles/entries.ts';
import { profileSchema } from '../profiles/profile-file.ts';
import type { Agreement } from '../secrets/agreed-references.ts';
import { keychainAccount, parseStoredValue } from '../secrets/references.ts';
import { gatewayOwner } from '../secrets/secrets.ts';
import { serverOwner } from '../secrets/server-routes.ts';
import { profileCommands, reviewableExtension } from '../trust/profile-code.ts';
import type { Reviewable } from '../trust/trust.ts';
import { keyOf, valueIn } from './document-paths.ts';
import { secretsOf } from './offer.ts';
import type { Opened, Parts, Plan } from './plan.ts';
import { asFile, type BundleRecord } from './records.ts';
import { describeSite, gatewaySites, profileSites, type Site } from './sites.ts';
import type { Work, Write } from './transaction.ts';

/** What Refresh needs. A URL outlasts a later import of the same bundle from a file. */
function sourceOf(
  { origin, address }: Opened,
  { record, former }: Plan,
  keys: Work['keys'],
): Pick<BundleRecord, 'origin' | 'accounts'> {
  const { fingerprints } = record.accounts;
  if (!address)
    return former?.origin.kind === 'url'
      ? { origin: former.origin, accounts: record.accounts }
      : { origin, accounts: { fingerprints } };
  const store = (field: string, secret: string | undefined): string | undefined => {
    if (!secret) return undefined;
    const account = keychainAccount(`bundles/${randomUUID()}`, field, address.url.origin);
    keys.set(account, secret);
    return account;
  };
  const url = store('url', address.url.href === origin.label ? undefined : address.url.href);
  return { origin, accounts: { fingerprints, url, credential: store('credential', address.authorization) } };
}

/** The variables and commands that were ticked, each for the origin that the review named. */
function agreementsOf({ gateways, profiles, secrets, pieces, record }: Plan): Agreement[] {
  const commands = pieces
    .filter(({ id, digest }) => record.code[id]?.digest === digest)
    .flatMap(({ path }) => (path ? keyOf(path) : []));
  const agreement = (owner: string, at: string[], { path, text, origin }: Site): Agreement[] => {
    const key = keyOf([...at, ...path]);
    const { kind } = parseStoredValue(text);
    const isAgreed =
      kind === 'command' ? commands.includes(key) : kind === 'variables' && secrets.fresh.get(key)?.origin === origin;
    return isAgreed && valueIn(record.base, [...at, ...path]) === text ? [{ owner, reference: text, origin }] : [];
  };
  return [
    ...gateways.flatMap(({ offeredId, review, document }) =>
      gatewaySites(document).flatMap((site) => agreement(gatewayOwner(review.id).id, ['gateways', offeredId], site)),
    ),
    ...profiles.flatMap(({ name, document }) =>
      profileSites(document).flatMap((site) => {
        const [field, table = '', part] = site.path;
        const owner = (field === 'mcp' ? serverOwner : toolOwner)(name, table);
        return part === 'headers' ? agreement(owner.id, ['profile'], site) : [];
      }),
    ),
  ];
}

/** The code that the user has seen, where it now is. What differs from that is left for the first prompt to ask about. */
function reviewablesOf({ home, packages }: Parts, { profiles, pieces, ticked, record }: Plan): Reviewable[] {
  return profiles.flatMap(({ name, ours, theirs, share, edited, isJoining }) => {
    const seen = isJoining ? pieces.filter(({ id, digest }) => record.code[id]?.digest === digest) : ticked;
    const programs = seen.flatMap(({ item, files }) => {
      if (!item || files.some(({ path }) => edited.has(path))) return [];
      const found = isRemotePackage(item) ? packages.find(item) : undefined;
      if (found)
        return ticked.some((piece) => piece.item === item)
          ? reviewableExtension(found.path, item, [found.dependencies])
          : [];
      const path = join(home.profileFolder(name), share.folder, item);
      return existsSync(path) ? reviewableExtension(path) : [];
    });
    // A server that comes switched off is agreed to as well.
    const commandsIn = (document: unknown): Reviewable[] => {
      const profile = profileSchema.safeParse(document).data;
      for (const server of Object.values(profile?.mcp ?? {})) server.enabled = true;
      return profile ? profileCommands(profile) : [];
    };
    const known = new Set(commandsIn(ours).map(({ id }) => id));
    return [...programs, ...commandsIn(theirs).filter(({ id }) => !known.has(id))];
  });
}

export function workOf(parts: Parts, opened: Opened, plan: Plan): Work {
  const { records, trust } = parts;
  const { bundle, gateways, profiles, former } = plan;
  const { original, placeholders } = opened.offer;
  const keys = new Map(plan.secrets.keys);
  const record = { ...plan.record, ...sourceOf(opened, plan, keys) };
  const files = original.map(({ path, bytes, isExecutable }) => ({
    path,
    get base64(): string {
      return bytes.toString('base64'); // Not before it is written, since all of them come to 130 MB at the limit.
    },
    isExecutable,
  }));
  const writes: Write[] = [
    ...gateways.flatMap(({ path, text, before }) =>
      text === before ? [] : { path, content: text, expected: before ?? null },
    ),
    ...profiles.flatMap(({ name, share, writes }) => [
      { path: records.shareFile(name, bundle), content: asFile(share) },
      ...writes,
    ]),
    {
      path: records.originalFile(bundle),
      content: files.length > 0 ? jsonPieces({ format: FORMAT, variables: placeholders, files }) : undefined,
    },
    { path: records.file(bundle), content: asFile(record) },
  ];

  // The key of a piece that was not ticked has no place to go.
  const used = new Set([
    ...gateways.flatMap(({ text }) => keychainAccountsIn(text)),
    ...profiles.flatMap(({ document }) => accountsIn(JSON.stringify(document))),
    ...Object.values(record.accounts),
  ]);
  for (const account of keys.keys()) if (!used.has(account)) keys.delete(account);
  const retired = [
    ...gateways.flatMap(({ before = '', review }) =>
      keychainAccountsIn(before).filter((account) => account.startsWith(`${review.id}/`)),
    ),
    ...profiles.flatMap(({ text = '' }) => accountsIn(text)),
    ...Object.values(former?.accounts ?? {}),
  ];
  const finish = {
    touches: () => reviewablesOf(parts, plan).map(({ id }) => trust.fileOf(id)),
    async run(): Promise<void> {
      for (const reviewable of reviewablesOf(parts, plan)) await trust.accept(reviewable);
    },
  };
  // Secrets that could not be read were taken for lost, which is no reason to delete them.
  return { writes, keys, retired: parts.keychain.isThere ? retired : [], agreements: agreementsOf(plan), finish };
}

function stillHeld({ kind, label }: Opened['origin']): string[] {
  if (kind === 'url') return [];
  // It may be a project, or the user's own pi.
  if (kind === 'path' && statSync(label, { throwIfNoEntry: false })?.isDirectory())
    return [`The files in ${label} still hold their keys as plain text.`];
  const holder = kind === 'path' ? label : 'The file or text that you imported';
  return [`${holder} still holds its keys as plain text. Delete it once you no longer need it.`];
}

/** What is left for the user to do or to know. */
export function closingNotes({ keychain }: Parts, { offer, origin }: Opened, plan: Plan): string[] {
  const { review, secrets, record, ticked } = plan;
  const notes = secrets.lacking
    .filter(({ path }) => valueIn(record.base, path.slice(0, 3)) !== undefined || path.length === 3)
    .map(({ path, text, names }) => {
      const site = describeSite(path, new Map(Object.entries(record.gateways)));
      const page = path[0] === 'gateways' ? 'Gateways' : 'Profiles';
      const form = /^Bearer /.test(text) ? ', after “Bearer ”,' : '';
      return `${capitalized(site)} is not set, since ${names.join(' and ')} was not given. Enter it${form} under ${page}, or import again.`;
    });
  const off = review.code.filter(
    ({ id, state, isSuperseded }) => state !== 'agreed' && !isSuperseded && !ticked.some((piece) => piece.id === id),
  );
  if (off.length > 0) {
    const titles = off.slice(0, 5).map(({ title, state }) => (state === 'changed' ? `the change to ${title}` : title));
    const more = off.length > titles.length ? ` and ${counted(off.length - titles.length, 'other')}` : '';
    notes.push(`Not ticked, and so left out: ${titles.join(', ')}${more}.`);
  }
  if (keychain.problem && secrets.keys.size > 0) notes.push(`${keychain.problem.message} ${keychain.problem.hint}`);
  if (secretsOf(offer).length > 0 || (offer.kind === 'erebine' && offer.literals.size > 0))
    notes.push(...stillHeld(origin));
  return notes;
}
