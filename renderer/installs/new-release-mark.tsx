import type { ReactNode } from 'react';
import { useTopic } from '../pier.ts';

/** For the end of the sidebar's entry. It is hidden from the entry's name, which should stay the same. */
export function NewReleaseMark(): ReactNode {
  const newer = useTopic('releases')?.newer;
  return (
    newer && (
      <span
        aria-hidden
        title={`pi ${newer} is out`}
        className="ml-auto size-1.5 rounded-full bg-accent max-lg:absolute max-lg:top-1 max-lg:right-1"
      />
    )
  );
}
