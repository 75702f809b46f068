import { useEffect, useEffectEvent } from 'react';

/** The first of them gets the files. */
const takers: ((files: File[]) => void)[] = [];

function take(event: Event, data: DataTransfer | null): void {
  if (!data?.files.length || takers.length === 0) return;
  event.preventDefault();
  takers[0]?.([...data.files]);
}

window.addEventListener('dragover', (event) => {
  if (takers.length > 0 && event.dataTransfer?.types.includes('Files')) event.preventDefault();
});
window.addEventListener('drop', (event) => take(event, event.dataTransfer));
window.addEventListener('paste', (event) => {
  // A spreadsheet or a word processor puts a picture of the copied text beside the text itself.
  const isText = event.clipboardData?.types.includes('text/html') && event.clipboardData.getData('text/plain');
  if (!isText) take(event, event.clipboardData);
});

export function isOnlyTaker(): boolean {
  return takers.length === 1;
}

/** Files that are pasted into the window, or dropped anywhere on it. */
export function useDroppedFiles(onFiles: (files: File[]) => void, rank: 'first' | 'last resort' = 'first'): void {
  const takeLatest = useEffectEvent(onFiles);
  useEffect(() => {
    const taker = (files: File[]): void => takeLatest(files);
    takers.splice(rank === 'first' ? 0 : takers.length, 0, taker);
    return () => void takers.splice(takers.indexOf(taker), 1);
  }, [rank]);
}
