import type { ReactNode } from 'react';
import type { Entry } from '../../shared/profile.ts';
import { Group } from '../ui/choices.tsx';
import { EntryRows } from '../ui/entry-rows.tsx';

type Change = { onChange(entries: Entry[]): void };

export function HeadersGroup({ headers, onChange }: Change & { headers: Entry[] }): ReactNode {
  return (
    <Group label="Headers" help="A secret one is kept in the keychain, and pi never sees it.">
      <EntryRows takesReferences kind="header" entries={headers} onChange={onChange} />
    </Group>
  );
}

export function VariablesGroup({
  label = 'Variables',
  variables,
  onChange,
}: Change & { label?: string; variables: Entry[] }): ReactNode {
  return (
    <Group
      label={label}
      help="A secret is kept in the keychain, but the agent can read this like any variable. A plain value may use $NAME; write $$ for a $."
    >
      <EntryRows takesReferences kind="variable" entries={variables} onChange={onChange} />
    </Group>
  );
}
