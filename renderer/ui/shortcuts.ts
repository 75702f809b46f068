import { useEffect, useEffectEvent } from 'react';

export const isMac = navigator.platform.startsWith('Mac');

/** `Mod` is Command on macOS and Control elsewhere. */
export const SHORTCUTS = {
  profile: 'Mod+P',
  model: 'Mod+L',
  thinking: 'Mod+T',
  folder: 'Mod+O',
  permissions: 'Mod+E',
  worktree: 'Mod+B',
  palette: 'Mod+K',
  search: 'Mod+F',
  stop: 'Mod+.',
  newConversation: 'Mod+N',
  copyReply: 'Mod+Shift+C',
  manager: 'Mod+,',
  allow: 'Mod+G', // Not Y, which is Redo in the prompt box.
  refuse: 'Mod+D',
  allowForConversation: 'Mod+Shift+G',
  giveReason: 'Mod+Shift+D',
  zoomIn: 'Mod+=',
  zoomOut: 'Mod+-',
  resetZoom: 'Mod+0',
  talk: 'Mod+J',
  back: 'Escape',
} as const;

/** On a layout with no Latin letters, the key's position counts. */
export function keyName({ key, code }: Pick<KeyboardEvent, 'key' | 'code'>): string {
  if (key.length > 1) return key;
  return /[ -~]/.test(key)
    ? key.toUpperCase()
    : code
        .replace(/^Key|^Digit/, '')
        .replace('Period', '.')
        .replace('Comma', ',');
}

function chordOf(event: KeyboardEvent): string {
  const mod = isMac ? event.metaKey : event.ctrlKey;
  // Plus counts as the key that it shares on most layouts. Some layouts need Shift for either, or for a digit.
  const key = keyName(event).replace('+', '=');
  const shift = event.shiftKey && !/^[=\d]$/.test(key);
  return [mod && 'Mod', event.altKey && 'Alt', shift && 'Shift', key].filter(Boolean).join('+');
}

/** A key that is held down, or that belongs to an input method, triggers nothing. */
export function useShortcut(chord: string, action: (() => void) | undefined): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!action || event.repeat || event.isComposing || event.defaultPrevented || chordOf(event) !== chord) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
