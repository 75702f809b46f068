import { counted } from './text.ts';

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
  /** With credentials masked, and for a changed file a diff. Missing for what is compiled, or too long to show. */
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
  /** Packages that pi will download and run once it is trusted. */
  uninstalled: string[];
  /** Of the code as shown, so that a decision cannot cover a later change. Missing if there is too much to follow. */
  digest?: string;
}

export interface TrustRecord extends Pick<Review, 'id' | 'kind' | 'title'> {
  decision: TrustDecision;
}

/** A header of an MCP server, and where it would send the variables that it is made from. */
export interface UnagreedHeader {
  server: string;
  name: string;
  variables: string[];
  origin: string;
}

export function reviewQuestion({ kind, hasChanged }: Pick<Review, 'kind' | 'hasChanged'>): string {
  if (kind === 'command') return 'Let this command run?';
  const subject = kind === 'project' ? 'folder' : 'extension';
  return hasChanged ? `This ${subject}’s code has changed. Trust it again?` : `Trust this ${subject}?`;
}

/** The name of the one entry that stands for all of them. */
export const DEPENDENCIES = 'Its dependencies';

/** What a yes would cover although the review does not show it. */
export function unseenParts({ files, uninstalled, digest }: Review): string[] {
  const hidden = files.filter(({ isCode, change, text }) => isCode && change !== 'removed' && text === undefined);
  const count = hidden.filter(({ name }) => name !== DEPENDENCIES).length;
  const parts = [
    !digest && 'It has too many files to show, or to follow changes in.',
    count > 0 && `${counted(count, 'code file')} cannot be shown, being compiled or too long.`,
    count < hidden.length && 'Its dependencies are not shown.',
    uninstalled.length > 0 && `pi will download and run ${uninstalled.join(', ')} unseen, install scripts included.`,
  ];
  return parts.filter((part) => part !== false);
}

export const REVIEW_WARNING = 'Trusted code runs as you, and can get round permissions.';
