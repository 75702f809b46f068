import type { ReactNode } from 'react';
import type { KeyEntry, KeyPlace } from '../../shared/gateway.ts';
import { useTopic } from '../pier.ts';
import { CONTROL, Field } from '../ui/form.tsx';

export const NO_KEY: KeyEntry = { from: 'paste', text: '' };

const SOURCES: Record<KeyEntry['from'], { label: string; example: string; help: string }> = {
  paste: {
    label: 'Paste',
    example: '',
    help: 'It goes into the system keychain, and pi never sees it. A local server may need none.',
  },
  variable: {
    label: 'Variable',
    example: 'WORK_API_KEY',
    help: 'Pier reads it from your login shell, and pi never sees it.',
  },
  command: {
    label: 'Command',
    example: 'op read op://Work/gateway/key',
    help: 'Pier runs it once, and again when the gateway refuses what it printed.',
  },
};

const STORED: Partial<Record<KeyPlace, string>> = {
  keychain: 'The key is in the system keychain. Enter another to replace it.',
  memory: 'The key is kept in memory only, until Pier quits, because the system keychain cannot be used.',
  lost: 'Enter the key again. It will be kept in memory until Pier quits.',
  file: 'The key is written in this gateway’s file. Save to move it to the system keychain.',
  variable: 'The key comes from a variable. Enter another to replace it.',
  command: 'The key comes from a command. Enter another to replace it.',
};

export function typedKey(key: KeyEntry): KeyEntry | undefined {
  return key.text.trim() ? key : undefined;
}

interface Props {
  value: KeyEntry;
  onChange(value: KeyEntry): void;
  place?: KeyPlace;
  /** In place of the usual help. */
  note?: string;
  /** Beside the input. */
  children?: ReactNode;
}

export function KeyField({ value, onChange, place = 'none', note, children }: Props): ReactNode {
  const hasKeychain = useTopic('status')?.keychain !== 'unavailable';
  const { from, text } = value;
  const source = SOURCES[from];
  const pasteHelp = (text ? undefined : STORED[place]) ?? (hasKeychain ? source.help : STORED.memory);
  return (
    <Field name="key" label="Key" help={note ?? (from === 'paste' ? pasteHelp : source.help)}>
      {(control) => (
        <div className="flex items-center gap-2">
          <input
            {...control}
            type={from === 'paste' ? 'password' : 'text'}
            className={`${control.className} ${from === 'paste' ? '' : 'font-mono text-xs'}`}
            placeholder={source.example || (place === 'none' || place === 'lost' ? '' : '••••••••••••')}
            value={text}
            onChange={({ target }) => onChange({ from, text: target.value })}
          />
          {/* The text goes with a change of source, or a pasted key would be shown, and run. */}
          <select
            aria-label="Source"
            className={`${CONTROL} w-30! shrink-0`}
            value={from}
            onChange={({ target }) => onChange({ from: target.value as KeyEntry['from'], text: '' })}
          >
            {Object.entries(SOURCES).map(([id, { label }]) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </select>
          {children}
        </div>
      )}
    </Field>
  );
}
