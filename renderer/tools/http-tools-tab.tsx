import type { ReactNode } from 'react';
import type { TabProps } from '../profiles/tabs/use-profile-form.ts';

export function HttpToolsTab(_props: TabProps): ReactNode {
  return null;
}
