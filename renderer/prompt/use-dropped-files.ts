import { useEffect, useEffectEvent } from 'react';

/** Files that are pasted into the window, or dropped anywhere on it. */
export function useDroppedFiles(onFiles: (files: File[]) => void): void {
  const take = useEffectEvent((event: Event, data: DataTransfer | null) => {
    if (!data?.files.length) return;
    event.preventDefault();
    onFiles([...data.files]);
  });
  useEffect(() => {
    const leaving = new AbortController();
    const options = { signal: leaving.signal };
    window.addEventListener(
      'dragover',
      (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
      options,
    );
    window.addEventListener('drop', (event) => take(event, event.dataTransfer), options);
    window.addEventListener(
      'paste',
      // A spreadsheet or a word processor puts a picture of the copied text beside the text itself.
      (event) =>
        event.clipboardData?.types.includes('text/html') && event.clipboardData.getData('text/plain')
          ? undefined
          : take(event, event.clipboardData),
      options,
    );
    return () => leaving.abort();
  }, []);
}
