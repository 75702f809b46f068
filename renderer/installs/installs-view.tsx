import type { ReactNode } from 'react';
import { DetailHeader } from '../manager/panes.tsx';

export function InstallsView(_props: { id?: string }): ReactNode {
  return <DetailHeader title="Installs" />;
}
