import { useEffect, useState } from 'react';

/** Longer than it takes to notice something new, so a key or click that was meant for something else has passed. */
const ARMING_MS = 600;

/** False until the card has been in front of the user for a moment, and again each time the window comes back. */
export function useArmed(): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    let timer: number | undefined;
    const restart = (): void => {
      setArmed(false);
      clearTimeout(timer);
      timer = window.setTimeout(() => setArmed(true), ARMING_MS);
    };
    restart();
    window.addEventListener('focus', restart);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', restart);
    };
  }, []);
  return isArmed;
}
