import { freeName } from '../../shared/name.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import { unlikeDevice } from '../platform/device-names.ts';
import { realFolder } from '../platform/paths.ts';
import { fieldsIn, textsIn } from './document-paths.ts';
import type { Offer } from './offer.ts';
import type { Opened, Parts } from './plan.ts';
import { folderFor } from './profile-files.ts';
import { readTarget, type TargetProfile } from './profile-merge.ts';
import type { BundleRecord, Records } from './records.ts';
import type { Documents } from './sites.ts';

// Which record, profiles and gateway ids a bundle goes to.

const namesIn = ({ gateways, profile }: Documents): Set<string> =>
  new Set([...Object.keys(gateways), ...Object.keys(fieldsIn(profile, 'mcp'))]);

/** Where the content does not say which bundle it is, its place does, unless it has nothing in common with what was there. */
export function findFormer(records: Records, { offer, origin, refreshes }: Opened): [string, BundleRecord] | undefined {
  const names = namesIn(offer.documents);
  return records.all().find(([id, record]) => {
    if (offer.identity || record.identity) return offer.identity === record.identity;
    if (refreshes) return id === refreshes;
    const isSamePlace = origin.kind !== 'given' && origin.label === record.origin.label && offer.kind === record.kind;
    // These two name themselves, and people save one after another under one file name.
    if (['pier', 'paperclip'].includes(offer.kind) && offer.name !== record.name) return false;
    const known = namesIn(record.base);
    // A label leaves out a URL's query, which may be what tells two bundles apart.
    return isSamePlace && !record.accounts.url && (known.size === 0 || !names.isDisjointFrom(known));
  });
}

export function chooseTargets(
  parts: Parts,
  bundle: string,
  offer: Offer,
  isKnown: boolean,
  chosen: string | undefined,
): TargetProfile[] {
  const { home, profiles, profileDesk, records } = parts;
  const linked = isKnown ? records.profilesOf(bundle) : [];
  const created = linked.find((name) => {
    const share = records.share(name, bundle);
    return share?.isCreated && !share.isCopy;
  });
  const first = chosen ?? created ?? linked[0] ?? freeName(unlikeDevice(offer.name), profiles.names());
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
export function chooseGatewayIds(
  { gateways }: Parts,
  offered: string[],
  own: Map<string, string>,
): Map<string, string> {
  const taken = [TOUR, ...gateways.ids()];
  const ids = new Map(own);
  for (const id of offered.filter((other) => !own.has(other))) {
    ids.set(
      id,
      freeName(unlikeDevice(id), [
        ...taken,
        ...ids.values(),
        ...offered.filter((other) => other !== id && !ids.has(other)),
      ]),
    );
  }
  return ids;
}

/** Leaves out what this machine has no place for. */
export function fitToMachine(
  { installs, gateways }: Parts,
  offer: Offer,
  own: Map<string, string>,
  notes: string[],
): Offer {
  const profile = { ...offer.documents.profile };
  // pi knows such a gateway by its id, so it cannot go by another.
  const offered = Object.entries(offer.documents.gateways).filter(([id, { credentials }]) => {
    const isTaken = credentials === 'pi' && !own.has(id) && freeName(id, [TOUR, ...gateways.ids()]) !== id;
    if (isTaken) notes.push(`Pier already has a gateway “${id}”, which stays as it is.`);
    return !isTaken;
  });
  try {
    for (const cwd of profile.ssh ? [] : textsIn(profile, 'cwd')) realFolder(cwd);
  } catch (error) {
    notes.push(`${problemOf(error).message} It is left out.`);
    delete profile.cwd;
  }
  for (const pi of textsIn(profile, 'pi').filter((pin) => !installs.find(pin)))
    notes.push(`It asks for the pi “${pi}”, which is not installed. If you tick that, add it under Installs.`);
  return { ...offer, documents: { gateways: Object.fromEntries(offered), profile } };
}
