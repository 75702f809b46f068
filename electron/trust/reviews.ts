import { PierError } from '../../shared/problem.ts';
import type { Review, TrustScope } from '../../shared/trust.ts';
import type { Project } from './project.ts';
import type { Reviewable, Trust } from './trust.ts';

/** All that would run for a profile in a folder and comes from outside. */
export interface Outside {
  scope: TrustScope;
  own: Reviewable[];
  project?: Project;
  /** What the followed pi says of the project. */
  followedTrust?: boolean;
}

/** What waits for a decision. `again` adds a folder that was declined, and `always` one that is trusted too. */
export async function pendingReviews(
  trust: Trust,
  { own, project, followedTrust }: Outside,
  { again, always }: { again?: boolean; always?: boolean },
): Promise<Review[]> {
  const reviews: Review[] = [];
  for (const reviewable of own)
    if ((await trust.standing(reviewable)) !== 'trusted') reviews.push(await trust.review(reviewable));
  if (!project) return reviews;
  const standing = await trust.standing(project, followedTrust);
  const waits = always || (standing === 'declined' ? again : standing !== 'trusted');
  return waits ? [...reviews, await trust.review(project, followedTrust)] : reviews;
}

/**
 * Says whether the project applies. A profile never starts without its own code, which may be a safeguard. A folder's
 * is left out when there is nobody to ask.
 */
export async function requireReviews(
  trust: Trust,
  { scope, own, project, followedTrust }: Outside,
  canAsk: boolean,
): Promise<{ trusted?: Project; notices: string[] }> {
  const unreviewed = (message: string): PierError =>
    new PierError({ code: 'trust', message, hint: 'Review it in Pier, or with `pier trust`.', review: scope });

  for (const reviewable of own) {
    const standing = await trust.standing(reviewable);
    const state = standing === 'changed' ? 'has changed since you trusted it' : 'you have not reviewed';
    if (standing !== 'trusted')
      throw unreviewed(
        `The profile “${scope.profile}” runs ${reviewable.kind === 'command' ? 'a command' : reviewable.title}, which ${state}.`,
      );
  }
  if (!project) return { notices: [] };

  const standing = await trust.standing(project, followedTrust);
  if (standing === 'trusted') return { trusted: project, notices: [] };
  const state = {
    new: 'is not trusted yet',
    changed: 'has changed since you trusted it',
    declined: 'you chose not to trust',
  }[standing];
  const finding = `This folder has ${project.holding} of its own, which ${state}.`;
  if (canAsk && standing !== 'declined') throw unreviewed(finding);
  return { notices: [`${finding} It is left out. \`pier trust\` in that folder asks about it.`] };
}
