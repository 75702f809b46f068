import { PackageOpen } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { isOnlyTaker, useDroppedFiles } from '../prompt/use-dropped-files.ts';
import { importFiles } from './import-flow.ts';

/** Makes the manager import what is dropped on it, unless a prompt box is there to take that. */
export function ImportDrop(): ReactNode {
  const [isOver, setOver] = useState(false);
  useDroppedFiles(importFiles, 'last resort');
  useEffect(() => {
    const leaving = new AbortController();
    const on = (type: 'dragenter' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
      window.addEventListener(type, listener, { signal: leaving.signal });
    on('dragenter', ({ dataTransfer }) => setOver(isOnlyTaker() && Boolean(dataTransfer?.types.includes('Files'))));
    on('dragleave', ({ relatedTarget }) => relatedTarget || setOver(false));
    on('drop', () => setOver(false));
    return () => leaving.abort();
  }, []);
  return (
    isOver && (
      <div className="pointer-events-none fixed inset-0 z-20 flex bg-page/90 p-4">
        <div className="flex flex-1 flex-col items-center justify-center gap-2 rounded-xl border-2 border-dashed border-accent">
          <PackageOpen className="size-8! text-accent" />
          <p className="text-lg font-semibold">Drop to review</p>
          <p className="text-muted">Nothing is stored or run until you press Import.</p>
        </div>
      </div>
    )
  );
}
