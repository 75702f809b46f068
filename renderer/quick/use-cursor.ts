import { type RefObject, useEffect, useRef } from 'react';

/** Keeps the cursor in the prompt box, so that typing is never lost to a button or to nothing. */
export function useCursor(): RefObject<HTMLTextAreaElement | null> {
  const box = useRef<HTMLTextAreaElement>(null);

  // Whatever had the focus has gone: a picker, or an approval that was clicked.
  useEffect(() => {
    if (document.activeElement === document.body) box.current?.focus();
  });

  useEffect(() => {
    const focusBox = (): void => box.current?.focus();
    const onKeyDown = ({ key, ctrlKey, metaKey, target }: KeyboardEvent): void => {
      if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) return;
      if (/^\S$/u.test(key) && !ctrlKey && !metaKey) focusBox(); // Space is left to press a button.
    };
    window.addEventListener('focus', focusBox);
    window.addEventListener('keydown', onKeyDown);
    return () => {
      window.removeEventListener('focus', focusBox);
      window.removeEventListener('keydown', onKeyDown);
    };
  }, []);
  return box;
}
