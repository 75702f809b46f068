import type { ReactNode } from 'react';

export function SchedulesView(_props: { id?: string }): ReactNode {
  return null;
}
