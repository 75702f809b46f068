import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { isMac, keyName } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { SettingRow } from './setting-row.tsx';

/** In Electron's notation. Without Control, Alt or Command, only a function key will do: any other is needed for typing. */
function acceleratorOf(event: KeyboardEvent): string | undefined {
  if (['Control', 'Alt', 'Shift', 'Meta'].includes(event.key)) return undefined;
  const key =
    event.code === 'Space'
      ? 'Space'
      : keyName(event)
          .replace(/^Arrow/, '')
          .replace('+', 'Plus');
  const modifiers = [
    event.ctrlKey && 'Control',
    event.altKey && 'Alt',
    event.metaKey && (isMac ? 'Command' : 'Super'),
  ].filter(Boolean);
  if (modifiers.length === 0 && !/^F\d+$/.test(key)) return undefined;
  return [...modifiers, event.shiftKey && 'Shift', key].filter(Boolean).join('+');
}

export function HotkeyField({ hotkey }: { hotkey: string }): ReactNode {
  const [isListening, setListening] = useState(false);
  const { problem, run } = useAttempt();

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isListening || event.key === 'Tab') return;
    event.preventDefault();
    const chosen = acceleratorOf(event);
    if (chosen) run(() => pier.call('settings.setHotkey', { hotkey: chosen }));
    if (chosen || event.key === 'Escape') setListening(false);
  };

  return (
    <SettingRow label="Hotkey" help="Shows the quick prompt from any app. Click to change." problem={problem}>
      {() => (
        <Button
          aria-label={`Hotkey: ${chordLabel(hotkey)}`}
          className="min-w-36 justify-center"
          onClick={() => setListening(true)}
          onBlur={() => setListening(false)}
          onKeyDown={onKeyDown}
        >
          {isListening ? <span className="text-accent">Press the keys…</span> : chordLabel(hotkey)}
        </Button>
      )}
    </SettingRow>
  );
}
