import { randomBytes, randomUUID } from 'node:crypto';
import type { BundleOrigin, BundleReview, ImportChoices } from '../../shared/bundle.ts';
import { originOf } from '../../shared/links.ts';
import { splitModel } from '../../shared/models.ts';
import { freeName } from '../../shared/name.ts';
import type { Foundation } from '../core.ts';
import { FORMAT, readText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import { breathe, loopTurn } from '../platform/breathe.ts';
import { unlikeDevice } from '../platform/device-names.ts';
import { usableModels } from '../profiles/models.ts';
import { redact } from '../secrets/redact.ts';
import { keychainAccount, parseStoredValue } from '../secrets/references.ts';
import { maskCredentials } from '../trust/mask.ts';
import { fieldsIn, keyOf, valueIn } from './document-paths.ts';
import type { Address } from './download.ts';
import { type MergedGateway, mergeGateway } from './gateway-merge.ts';
import { withNamedTexts } from './named-texts.ts';
import { type Offer, secretsOf } from './offer.ts';
import { digestOf, type Piece, piecesOf } from './pieces.ts';
import { chooseGatewayIds, chooseTargets, findFormer, fitToMachine } from './placement.ts';
import { profileChanges } from './profile-changes.ts';
import { type MergedProfile, mergeProfile } from './profile-merge.ts';
import { currentModel, strandedProfiles, withKnownModels } from './profile-models.ts';
import type { BundleRecord, Records } from './records.ts';
import { settleCode } from './settle-code.ts';
import { type SettledSecrets, settleSecrets, storedFingerprints } from './settle-secrets.ts';
import { type Documents, modelIds, type Site, withKeyedModels } from './sites.ts';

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

/** The choice stays through an update, for as long as the server stays at its origin. Returns those that lack it. */
function allowReadOnly(theirs: Documents, offer: Offer, former: BundleRecord | undefined, isTicked: boolean): string[] {
  return Object.keys(fieldsIn(offer.documents.profile, 'mcp')).filter((name) => {
    const [server = {}, base] = [theirs, former?.base].map((side) => fieldsIn(side, 'profile', 'mcp', name));
    const wasAllowed = base?.allow_read_only && originOf(base.url) === originOf(server.url);
    if (isTicked || wasAllowed) server.allow_read_only = true;
    return !wasAllowed;
  });
}

/** It reads Pier's files and the keychain, and changes nothing. */
export async function planImport(
  parts: Parts,
  opened: Opened,
  chosen: string | undefined,
  choices: ImportChoices,
): Promise<Plan> {
  const { home, keychain, records } = parts;
  const notes = [...opened.offer.notes];
  const [bundle = freeName(unlikeDevice(opened.offer.name), records.ids()), former] = findFormer(records, opened) ?? [];
  if (opened.refreshes && opened.refreshes !== bundle)
    notes.push(`Its source now holds another bundle than “${opened.refreshes}”, which stays as it is.`);
  const own = records.gatewaysOf(bundle, former);
  const offer = fitToMachine(parts, opened.offer, own, notes);
  const targets = chooseTargets(parts, bundle, offer, Boolean(former), chosen);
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
    return value.kind === 'keychain' && (await keychain.readForCertain(value.account)) === undefined && isNeeded(site);
  };
  const storedKey = former?.accounts.fingerprints && (await keychain.readForCertain(former.accounts.fingerprints));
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
    hasKeychain: keychain.isThere,
  });
  await loopTurn();
  const pieces = piecesOf(
    offer,
    targets.map(({ ours, share }) => ({ ours, base: share.base })),
    secrets.fingerprints,
  );
  const code = settleCode(theirs, offer, pieces, former, choices.code);
  const readOnlyServers = allowReadOnly(theirs, offer, former, choices.allowReadOnly);
  const chosenKeys = new Set([
    ...secrets.fresh.keys(),
    ...code.ticked.flatMap(({ path }) => (path ? keyOf(path) : [])),
  ]);
  const isChosen = (key: string): boolean => chosenKeys.has(key);

  await loopTurn();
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

  await loopTurn();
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
    ...(await withNamedTexts(offer, code.agreed, [...secretsOf(offer), ...parts.secrets.known], notes)),
    heartbeat: offer.heartbeat,
    gateways: ids,
    spareModels: [...offeredModels.slice(0, 1), ...currentModel(parts)],
    isChosen,
    hasModel,
  };
  const profiles: MergedProfile[] = [];
  for (const target of targets) profiles.push(await mergeProfile(home, target, contribution));
  await breathe();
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
    fingerprints: storedFingerprints(secrets, theirs, former),
    code: code.agreed,
    isInstallable: offer.original.length > 0,
  };

  const hidden = secretsOf(offer);
  const shown = {
    kind: offer.kind,
    name: offer.name,
    origin: opened.origin,
    updates: former && { bundle, refreshedAt: former.refreshedAt },
    profile: first.name,
    isNewProfile: first.text === undefined,
    freeName: freeName(unlikeDevice(offer.name), parts.profiles.names()),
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
