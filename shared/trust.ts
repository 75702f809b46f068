/** `own` is trust that outlasts changes to the code. */
export const TRUST_DECISIONS = ['trusted', 'own', 'declined'] as const;

export type TrustDecision = (typeof TRUST_DECISIONS)[number];

/** A profile in a folder: together they decide what code would run. */
export interface TrustScope {
  profile: string;
  cwd?: string;
}

export interface ReviewedFile {
  name: string;
  /** Whether it runs, or decides what does. The rest is text for the model. */
  isCode: boolean;
  change?: 'new' | 'changed' | 'removed';
  /** With credentials masked, and for a changed file a diff. Missing for what is not text, or is too long to show. */
  text?: string;
}

/** Something from outside that runs only once the user has seen it and agreed. */
export interface Review {
  id: string;
  kind: 'project' | 'extension' | 'command';
  title: string;
  /** It was trusted before, as it then was. */
  hasChanged: boolean;
  files: ReviewedFile[];
  /** Of the code as shown, so that a decision cannot cover a later change. Missing if there is too much to follow. */
  digest?: string;
}

export interface TrustRecord extends Pick<Review, 'id' | 'kind' | 'title'> {
  decision: TrustDecision;
}

export function reviewQuestion({ kind, hasChanged }: Pick<Review, 'kind' | 'hasChanged'>): string {
  if (kind === 'command') return 'Let this command run?';
  const subject = kind === 'project' ? 'folder' : 'extension';
  return hasChanged ? `This ${subject}’s code has changed. Trust it again?` : `Trust this ${subject}?`;
}

export const REVIEW_WARNING = 'Trusted code runs as you, and can get round permissions.';
