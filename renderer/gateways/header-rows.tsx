import type { ReactNode } from 'react';
import type { HeaderRow } from '../../shared/gateway.ts';
import { EntryRows } from '../ui/entry-rows.tsx';

interface Props {
  headers: HeaderRow[];
  onChange(headers: HeaderRow[]): void;
  isUntitled?: boolean;
}

export function HeaderRows({ headers, onChange, isUntitled }: Props): ReactNode {
  return (
    <fieldset className="relative min-w-0">
      <legend className={isUntitled ? 'sr-only' : 'mb-1.5 font-medium'}>Extra headers</legend>
      <EntryRows kind="header" entries={headers} onChange={onChange} />
    </fieldset>
  );
}
