import { randomBytes, randomUUID } from 'node:crypto';
import type { BundleOrigin, BundleReview } from '../../shared/bundle.ts';
import { freeName } from '../../shared/gateway-url.ts';
import { splitModel } from '../../shared/models.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Foundation } from '../core.ts';
import { FORMAT, readText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import { realFolder } from '../platform/paths.ts';
import { usableModels } from '../profiles/models.ts';
import { redact } from '../secrets/redact.ts';
import { keychainAccount, parseStoredValue } from '../secrets/references.ts';
import { maskCredentials } from '../trust/mask.ts';
import type { Address } from './download.ts';
import { type MergedGateway, mergeGateway } from './gateway-merge.ts';
import { asStored, fieldsIn, keyOf, setIn, textsIn, valueIn } from './merge.ts';
import { type Offer, secretsOf } from './offer.ts';
import { digestOf, isUnder, type Piece, piecesOf, RESOURCE_LISTS, tidyPath } from './pieces.ts';
import { profileChanges } from './profile-changes.ts';
import { folderFor } from './profile-files.ts';
import { type MergedProfile, mergeProfile, readTarget, type Target } from './profile-merge.ts';
import type { BundleRecord, Records } from './records.ts';
import { settleCode } from './settle-code.ts';
import { type Choices, type SettledSecrets, settleSecrets } from './settle-secrets.ts';
import { type Documents, modelIds, originOf, type Site, withKeyedModels } from './sites.ts';

export type Parts = Foundation & { records: Records };

/** A bundle that has been read, and waits in memory for the user's answer. */
export interface Opened {
  id: string;
  offer: Offer;
  origin: BundleOrigin;
  address?: Address;
  /** The bundle whose Refresh this is. */
  refreshes?: string;
}

/** All that an import would do, given the user's choices. */
export interface Plan {
  bundle: string;
  former?: BundleRecord;
  record: BundleRecord;
  review: BundleReview;
  pieces: Piece[];
  ticked: Piece[];
  secrets: SettledSecrets;
  gateways: (MergedGateway & { offeredId: string; path: string; before?: string })[];
  /** The chosen one first. */
  profiles: MergedProfile[];
}

const namesIn = ({ gateways, profile }: Documents): Set<string> =>
  new Set([...Object.keys(gateways), ...Object.keys(fieldsIn(profile, 'mcp'))]);

/** Where the content does not say which bundle it is, its place does, unless it has nothing in common with what was there. */
function findFormer(records: Records, { offer, origin, refreshes }: Opened): [string, BundleRecord] | undefined {
  const names = namesIn(offer.documents);
  return records.all().find(([id, record]) => {
    if (offer.identity || record.identity) return offer.identity === record.identity;
    if (refreshes) return id === refreshes;
    const isSamePlace = origin.kind !== 'given' && origin.label === record.origin.label && offer.kind === record.kind;
    const known = namesIn(record.base);
    // A label leaves out a URL's query, which may be what tells two bundles apart.
    return isSamePlace && !record.accounts.url && (known.size === 0 || !names.isDisjointFrom(known));
  });
}

function chooseTargets(
  parts: Parts,
  bundle: string,
  offer: Offer,
  isKnown: boolean,
  chosen: string | undefined,
): Target[] {
  const { home, profiles, profileDesk, records } = parts;
  const linked = isKnown ? records.profilesOf(bundle) : [];
  const created = linked.find((name) => records.share(name, bundle)?.isCreated);
  const first = chosen ?? created ?? linked[0] ?? freeName(offer.name, profiles.names());
  if (first === TOUR)
    throw new PierError({
      code: 'forbidden',
      message: 'The Tour is built in.',
      hint: 'Choose another profile.',
      field: 'name',
    });
  if (!profiles.names().includes(first)) profileDesk.requireFree(first);
  const paths = offer.files.map(({ path }) => path);
  return [...new Set([first, ...linked])].map((name) => {
    const share = linked.includes(name) ? records.share(name, bundle) : undefined;
    return readTarget(home, name, share, folderFor(bundle, home.profileFolder(name), paths));
  });
}

/** A gateway of the user's, or of another bundle, is never written over. */
function chooseGatewayIds({ gateways }: Parts, offered: string[], own: Map<string, string>): Map<string, string> {
  const taken = [TOUR, ...gateways.ids()];
  const ids = new Map(own);
  for (const id of offered.filter((other) => !own.has(other))) {
    ids.set(
      id,
      freeName(id, [...taken, ...ids.values(), ...offered.filter((other) => other !== id && !ids.has(other))]),
    );
  }
  return ids;
}

/** Leaves out what names a file or a folder that is not there, any of which would stop the profile. */
function dropMissing({ installs }: Parts, offer: Offer, notes: string[]): Offer {
  const profile = { ...offer.documents.profile };
  for (const field of RESOURCE_LISTS) {
    const present = textsIn(profile, field).filter((item) => {
      const path = tidyPath(item);
      const isThere =
        (field === 'packages' && isRemotePackage(item)) || offer.files.some((file) => isUnder(path, file.path));
      if (!isThere) notes.push(`“${item}” in its ${field} is not in the bundle, so it is left out.`);
      return isThere;
    });
    setIn(profile, [field], present.length > 0 ? present : undefined);
  }
  try {
    for (const cwd of textsIn(profile, 'cwd')) realFolder(cwd);
  } catch (error) {
    notes.push(`${problemOf(error).message} It is left out.`);
    delete profile.cwd;
  }
  for (const pi of textsIn(profile, 'pi').filter((pin) => !installs.find(pin)))
    notes.push(`It asks for the pi “${pi}”, which is not installed. If you tick that, add it under Installs.`);
  return { ...offer, documents: { ...offer.documents, profile } };
}

/** With the gateways' ids in Pier, and without the models that are not to be had. */
function withKnownModels(
  profile: Documents['profile'],
  ids: Map<string, string>,
  hasModel: (model: string) => boolean,
  notes: string[],
): Documents['profile'] {
  const rename = (model: string): string => {
    const { gateway, id } = splitModel(model);
    return `${ids.get(gateway) ?? gateway}/${id}`;
  };
  const known = (field: string): string[] => textsIn(profile, field).map(rename).filter(hasModel);
  const [model] = known('model');
  if (profile.model && !model) notes.push(`Its default model, ${profile.model}, is not on offer by any gateway.`);
  const levels = Object.entries(fieldsIn(profile, 'thinking_levels')).map(
    ([name, level]) => [rename(name), level] as const,
  );
  return asStored({
    ...profile,
    model,
    cycle_models: profile.cycle_models && known('cycle_models'),
    thinking_levels: profile.thinking_levels && Object.fromEntries(levels.filter(([name]) => hasModel(name))),
    gateways: profile.gateways && textsIn(profile, 'gateways').map((id) => ids.get(id) ?? id),
  });
}

/** The choice stays through an update, for as long as the server stays at its origin. Returns those that lack it. */
function allowReadOnly(theirs: Documents, offer: Offer, former: BundleRecord | undefined, isTicked: boolean): string[] {
  return Object.keys(fieldsIn(offer.documents.profile, 'mcp')).filter((name) => {
    const [server = {}, base] = [theirs, former?.base].map((side) => fieldsIn(side, 'profile', 'mcp', name));
    const wasAllowed = base?.allow_read_only && originOf(base.url) === originOf(server.url);
    if (isTicked || wasAllowed) server.allow_read_only = true;
    return !wasAllowed;
  });
}

function currentModel({ profiles, settings }: Parts): string[] {
  const name = profiles.preferred(settings.read().value.profile);
  return name === TOUR ? [] : [profiles.view(name).model];
}

function strandedProfiles({ profiles }: Parts, gateways: MergedGateway[], targets: Target[]): string[] {
  const gone = new Set(gateways.flatMap(({ review: { id, removed } }) => removed.map((model) => `${id}/${model}`)));
  const others =
    gone.size > 0 ? profiles.names().filter((name) => !targets.some((target) => target.name === name)) : [];
  return others
    .map((name) => profiles.view(name))
    .filter(({ model }) => gone.has(model))
    .map(({ name, model }) => `The profile “${name}” uses ${model}, which has gone. Choose another model for it.`);
}

/** It reads Pier's files and the keychain, and changes nothing. */
export async function planImport(
  parts: Parts,
  opened: Opened,
  chosen: string | undefined,
  choices: Choices,
): Promise<Plan> {
  const { home, keychain, records } = parts;
  const notes = [...opened.offer.notes];
  const offer = dropMissing(parts, opened.offer, notes);
  const [bundle = freeName(offer.name, records.ids()), former] = findFormer(records, opened) ?? [];
  if (opened.refreshes && opened.refreshes !== bundle)
    notes.push(`Its source now holds another bundle than “${opened.refreshes}”, which stays as it is.`);
  const targets = chooseTargets(parts, bundle, offer, Boolean(former), chosen);
  const own = records.gatewaysOf(bundle, former);
  const offeredIds = Object.keys(offer.documents.gateways);
  const gatewayIds = chooseGatewayIds(parts, offeredIds, own);
  const texts = new Map([...own].map(([offeredId, id]) => [offeredId, readText(home.gatewayFile(id))]));

  const isNeeded = ({ path: [top, ...path], text }: Site): boolean => {
    if (top === 'profile') return targets.some(({ ours, isJoining }) => isJoining || valueIn(ours, path) === text);
    const [id = '', ...within] = path;
    const stored = texts.get(id);
    return (
      !stored || valueIn(withKeyedModels(parseDocument(home.gatewayFile(own.get(id) ?? id), stored)), within) === text
    );
  };
  const isLost = async (site: Site): Promise<boolean> => {
    const value = parseStoredValue(site.text);
    return value.kind === 'keychain' && (await keychain.read(value.account, true)) === undefined && isNeeded(site);
  };
  const storedKey = former?.accounts.fingerprints && (await keychain.read(former.accounts.fingerprints, true));
  const fingerprintKey = storedKey || randomBytes(32).toString('hex');
  const environment = await parts.environment.read();

  const theirs = structuredClone(offer.documents);
  const secrets = await settleSecrets(theirs, {
    offer,
    record: former,
    choices,
    environment,
    fingerprintKey,
    gatewayIds,
    isLost,
  });
  const pieces = piecesOf(
    offer,
    targets.map(({ ours, share }) => ({ ours, base: share.base })),
  );
  const code = settleCode(theirs, offer, pieces, former, choices.code);
  const readOnlyServers = allowReadOnly(theirs, offer, former, choices.allowReadOnly);
  const chosenKeys = new Set([
    ...secrets.fresh.keys(),
    ...code.ticked.flatMap(({ path }) => (path ? keyOf(path) : [])),
  ]);
  const isChosen = (key: string): boolean => chosenKeys.has(key);

  const gateways = Object.entries(theirs.gateways).map(([offeredId, document]) => {
    const id = gatewayIds.get(offeredId) ?? offeredId;
    const [path, before, base] = [home.gatewayFile(id), texts.get(offeredId), former?.base.gateways[offeredId]];
    return {
      offeredId,
      path,
      before,
      ...mergeGateway({ bundle, offeredId, id, path, text: before, base, theirs: document, isChosen }),
    };
  });
  const dropped = [...own].filter(([offeredId]) => !offeredIds.includes(offeredId));
  notes.push(...dropped.map(([, id]) => `The bundle no longer has the gateway “${id}”. It stays until you delete it.`));

  const ids = gateways.map(({ review }) => review.id);
  const offeredModels = gateways.flatMap(({ review, document }) =>
    modelIds(document).map((id) => `${review.id}/${id}`),
  );
  const otherModels = usableModels(parts.gateways, {}).filter((model) => !ids.includes(splitModel(model).gateway));
  const models = new Set([...offeredModels, ...otherModels]);
  const hasModel = (model: string): boolean => models.has(model);
  const contribution = {
    ...code,
    profile: withKnownModels(theirs.profile, gatewayIds, hasModel, notes),
    instructions: offer.instructions,
    basePrompt: offer.basePrompt,
    gateways: ids,
    fallbackModels: [...offeredModels.slice(0, 1), ...currentModel(parts)],
    isChosen,
    hasModel,
  };
  const profiles: MergedProfile[] = [];
  for (const target of targets) profiles.push(await mergeProfile(home, target, contribution));
  const [first, ...others] = profiles as [MergedProfile, ...MergedProfile[]];
  notes.push(
    ...[...gateways, ...profiles].flatMap((merged) => merged.notes),
    ...others.map(({ name }) => `The profile “${name}” has this bundle too, and is brought up to date with it.`),
    ...strandedProfiles(parts, gateways, targets),
  );
  if (!first.profile.model)
    notes.push(`The profile “${first.name}” has no model yet. Its first prompt pins pi’s default.`);

  const accounts = { ...former?.accounts };
  if (!storedKey && offer.literals.size > 0) {
    accounts.fingerprints = keychainAccount(`bundles/${randomUUID()}`, 'fingerprints', 'pier');
    secrets.keys.set(accounts.fingerprints, fingerprintKey);
  }
  const record: BundleRecord = {
    format: FORMAT,
    name: offer.name,
    kind: offer.kind,
    identity: offer.identity,
    origin: opened.origin,
    accounts,
    importedAt: former?.importedAt ?? Date.now(),
    refreshedAt: Date.now(),
    gateways: Object.fromEntries(gatewayIds),
    base: {
      ...theirs,
      gateways: {
        ...Object.fromEntries(dropped.map(([id]) => [id, fieldsIn(former?.base.gateways, id)])),
        ...theirs.gateways,
      },
    },
    fingerprints: secrets.fingerprints,
    code: code.agreed,
    isInstallable: offer.original.length > 0,
    heartbeat: offer.heartbeat,
  };

  const hidden = secretsOf(offer);
  const shown = {
    kind: offer.kind,
    name: offer.name,
    origin: opened.origin,
    updates: former && { bundle, refreshedAt: former.refreshedAt },
    profile: first.name,
    isNewProfile: first.text === undefined,
    freeName: freeName(offer.name, parts.profiles.names()),
    gateways: gateways.map(({ review }) => review),
    changes: JSON.parse(redact(JSON.stringify(profileChanges(first)), hidden)),
    secrets: secrets.rows,
    code: code.rows,
    readOnlyServers,
    notes: [...new Set(notes)].map((note) => ({ message: maskCredentials(note, hidden, 'note.ts') })),
  };
  const review = { id: opened.id, revision: digestOf(JSON.stringify(shown)), ...shown };
  return { bundle, former, record, review, pieces, ticked: code.ticked, secrets, gateways, profiles };
}
