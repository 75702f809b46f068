import type { ReactNode } from 'react';
import { isMac } from './shortcuts.ts';

const NAMES: Record<string, string> = isMac
  ? { Mod: '⌘', Command: '⌘', Control: '⌃', Alt: '⌥', Shift: '⇧', Enter: '↩', Escape: 'esc', ArrowUp: '↑' }
  : { Mod: 'Ctrl', Control: 'Ctrl', Escape: 'Esc', ArrowUp: '↑' };

/** As the docs write it, for a sentence or a tooltip. */
export function chordLabel(chord: string): string {
  return chord
    .split('+')
    .map((key) => NAMES[key] ?? key)
    .join(isMac ? '' : '+');
}

export function Kbd({ chord }: { chord: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="shrink-0 rounded border border-current/25 px-1 font-sans text-[10.5px] leading-4 font-normal whitespace-nowrap"
    >
      {chordLabel(chord).replaceAll('+', ' ')}
    </kbd>
  );
}
