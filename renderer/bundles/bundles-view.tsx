import type { ReactNode } from 'react';

export function BundlesView(_props: { id?: string }): ReactNode {
  return null;
}
