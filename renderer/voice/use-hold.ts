import { useEffect, useEffectEvent, useRef } from 'react';

/** A shorter press is a tap. */
const HOLD_MS = 400;

/** Returns what marks a press. If the key or the button is then held, letting go of it calls `onRelease`. */
export function useHold(onRelease: () => void): () => void {
  const pressedAt = useRef<number>(undefined);
  const release = useEffectEvent(({ timeStamp }: Event) => {
    if (pressedAt.current !== undefined && timeStamp - pressedAt.current > HOLD_MS) onRelease();
    pressedAt.current = undefined;
  });
  useEffect(() => {
    const mounted = new AbortController();
    // Any key, since macOS reports no other key's release while Command is down.
    for (const type of ['keyup', 'pointerup', 'pointercancel', 'blur'])
      window.addEventListener(type, (event) => release(event), { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
  return () => {
    pressedAt.current = performance.now();
  };
}
