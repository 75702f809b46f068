import type { ReactNode } from 'react';
import { goTo } from '../pier.ts';

export function ProfileLink({ name }: { name: string }): ReactNode {
  return (
    <button
      type="button"
      className="rounded-xs text-left text-accent hover:underline"
      onClick={() => goTo({ section: 'profiles', id: name })}
    >
      {name}
    </button>
  );
}
