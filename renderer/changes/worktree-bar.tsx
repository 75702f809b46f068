import type { ReactNode } from 'react';

export function WorktreeBar(_props: { conversation: string; cwd: string; isRunning: boolean }): ReactNode {
  return null;
}
