import type { Client } from '../../shared/client.ts';
import { problemOf } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import {
  REVIEW_WARNING,
  type Review,
  type ReviewedFile,
  reviewQuestion,
  type TrustScope,
  unseenParts,
} from '../../shared/trust.ts';
import { confirm, hasTerminal } from './input.ts';
import { note } from './output.ts';

/** Code comes last, where it is still on the screen when the question is. */
export function showFiles(files: ReviewedFile[]): void {
  for (const { name, isCode, change, text } of files.toSorted((a, b) => Number(a.isCode) - Number(b.isCode))) {
    const marks = [change, isCode && text === undefined && change !== 'removed' && 'not shown'].filter(Boolean);
    note(`── ${revealHidden(name)}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`);
    if (isCode && text) note(revealHidden(text.replaceAll('\r\n', '\n')).trimEnd());
  }
}

export function showReview(review: Review): void {
  showFiles(review.files);
  note(revealHidden(['', review.title, ...unseenParts(review), REVIEW_WARNING].join('\n')));
}

/** Asks about each in turn. Returns whether all that a launch cannot do without was agreed to. */
export async function askAbout(client: Client, scope: TrustScope, reviews: Review[]): Promise<boolean> {
  for (const review of reviews) {
    showReview(review);
    const isTrusted = await confirm(reviewQuestion(review));
    if (!isTrusted && review.kind !== 'project') return false;
    const decision = isTrusted ? 'trusted' : 'declined';
    await client.call('trust.decide', { ...scope, id: review.id, digest: review.digest, decision });
  }
  return true;
}

/** At a terminal, a launch that waits for a review gets one and is tried again. */
export async function withReviews<T>(client: Client, launch: () => Promise<T>): Promise<T> {
  try {
    return await launch();
  } catch (error) {
    const { review: scope } = problemOf(error);
    if (!scope || !hasTerminal() || !(await askAbout(client, scope, await client.call('trust.pending', scope))))
      throw error;
    return launch();
  }
}
