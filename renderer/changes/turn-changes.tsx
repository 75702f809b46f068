import type { ReactNode } from 'react';

interface Props {
  conversation: string;
  cwd: string;
  /** The time of the turn's first prompt, which is its key. */
  turn: number;
  /** The paths that its `edit` and `write` calls changed, as the model wrote them. */
  edited: string[];
}

export function TurnChanges(_props: Props): ReactNode {
  return null;
}
