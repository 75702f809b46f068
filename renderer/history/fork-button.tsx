import type { ReactNode } from 'react';

export function ForkButton(_props: { conversation: string; from: 'user' | 'assistant'; at: number }): ReactNode {
  return null;
}
