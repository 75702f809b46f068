import type { ReactNode } from 'react';
import type { QuickState } from '../../shared/topics.ts';

export function WorktreeOffer(_props: { quick: QuickState }): ReactNode {
  return null;
}
