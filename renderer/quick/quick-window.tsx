import type { ReactNode } from 'react';
import { pier, useTopic } from '../pier.ts';
import { useZoomKeys } from '../settings/zoom.ts';
import { QuickPrompt } from './quick-prompt.tsx';

function fitWindowTo(content: HTMLElement): () => void {
  const sizes = new ResizeObserver(
    () => void pier.call('quick.resize', { height: Math.max(content.offsetHeight, 40) }),
  );
  sizes.observe(content);
  return () => sizes.disconnect();
}

export function QuickWindow(): ReactNode {
  const quick = useTopic('quick');
  useZoomKeys();
  return (
    quick && (
      <main ref={fitWindowTo} className="border border-edge">
        <h1 className="sr-only">Quick prompt</h1>
        <QuickPrompt quick={quick} />
      </main>
    )
  );
}
