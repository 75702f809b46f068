import type { BundleRemoval } from '../../shared/bundle.ts';
import { accountsIn } from '../profiles/entries.ts';
import type { Parts, Plan } from './plan.ts';
import { type Contribution, mergeProfile, readTarget } from './profile-merge.ts';
import { usesGateway } from './profile-models.ts';
import { Transaction, type Work } from './transaction.ts';

const NOTHING: Contribution = {
  ...{ profile: {}, instructions: '', basePrompt: '', gateways: [], spareModels: [] },
  ...{ files: new Map(), frozen: new Set(), untouched: new Set() },
  isChosen: () => false,
  hasModel: () => true,
};

/** A profile of the user's own is merged with an empty bundle, which leaves what they made of it. */
export async function planRemoval(parts: Parts, id: string): Promise<{ removal: BundleRemoval; work: Work }> {
  const { home, records, profiles, profileDesk } = parts;
  const record = records.get(id);
  records.refuseNewer(id);
  const all = records.profilesOf(id);
  const copies = all.filter((name) => records.share(name, id)?.isCopy);
  const linked = all.filter((name) => !copies.includes(name));
  const isShared = (name: string): boolean => records.ids().some((other) => other !== id && records.share(name, other));
  const created = linked.filter((name) => records.share(name, id)?.isCreated && !isShared(name));
  const trimmed = await Promise.all(
    linked
      .filter((name) => !created.includes(name))
      .map((name) => mergeProfile(home, readTarget(home, name, records.share(name, id)), NOTHING)),
  );

  const notes = [
    ...trimmed.flatMap((merged) => merged.notes),
    ...copies.map((name) => `The profile “${name}” is your own copy, and stays as it is.`),
  ];
  const remaining = profiles
    .names()
    .filter((name) => !created.includes(name))
    .map((name) => trimmed.find((merged) => merged.name === name)?.profile ?? profiles.view(name));
  const gateways = [...records.gatewaysOf(id, record).values()].filter((gateway) => {
    const user = remaining.find((profile) => usesGateway(profile, gateway));
    if (user) notes.push(`The gateway “${gateway}” stays, since the profile “${user.name}” uses it.`);
    return !user;
  });

  const writes = [
    ...trimmed.flatMap(({ name, writes }) => [...writes, { path: records.shareFile(name, id) }]),
    ...copies.map((name) => ({ path: records.shareFile(name, id) })),
    { path: records.originalFile(id) },
    { path: records.file(id) },
  ];
  const retired = [...trimmed.flatMap(({ text = '' }) => accountsIn(text)), ...Object.values(record.accounts)];
  return {
    work: { writes, keys: new Map(), retired, agreements: [] },
    removal: {
      profiles: created.map((name) => ({ name, conversations: profileDesk.countConversations(name) })),
      trimmed: trimmed.map(({ name }) => name),
      gateways,
      notes: notes.map((message) => ({ message })),
    },
  };
}

/** Finds, at any later time, the profiles that an undo of the import would break, since it does not take them back. */
export function dependentsOf({ profiles, records }: Parts, plan: Plan): () => string[] {
  const { bundle } = plan;
  const added = plan.review.gateways.flatMap(({ id, change }) => (change === 'new' ? id : []));
  const find = (): string[] =>
    profiles
      .names()
      .filter((name) => records.share(name, bundle) || added.some((id) => usesGateway(profiles.view(name), id)));
  const known = find();
  return () => find().filter((name) => !known.includes(name));
}

export async function removeBundle(
  parts: Parts,
  id: string,
): Promise<{ removal: BundleRemoval; transaction: Transaction; restoreRest(): Promise<void> }> {
  const { home, profileDesk, gatewayDesk, trash } = parts;
  const { removal, work } = await planRemoval(parts, id);
  const tokens: string[] = [];
  const restoreRest = async (): Promise<void> => {
    for (const token of tokens.toReversed()) await trash.restore(token);
  };
  const discard: Work['discard'] = {
    paths: [
      ...removal.profiles.map(({ name }) => home.profileFolder(name)),
      ...removal.gateways.map((gateway) => home.gatewayFile(gateway)),
    ],
    async run(): Promise<void> {
      for (const { name } of removal.profiles) tokens.push((await profileDesk.delete(name)).token);
      for (const gateway of removal.gateways) tokens.push(await gatewayDesk.editor.remove(gateway));
    },
  };
  try {
    return { removal, transaction: await Transaction.run(parts, { ...work, discard }), restoreRest };
  } catch (error) {
    await restoreRest();
    throw error;
  }
}
