import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isCredentialName, isPlainSetting } from '../../shared/credentials.ts';
import type { Entry } from '../../shared/profile.ts';
import { capitalized } from '../../shared/text.ts';
import { Button } from './button.tsx';
import { CONTROL } from './form.tsx';

const EXAMPLES = { header: 'X-Team', variable: 'API_URL' };

interface Props {
  kind: keyof typeof EXAMPLES;
  entries: Entry[];
  /** Whether a plain value may name a variable or a command, which is then no secret itself. */
  takesReferences?: boolean;
  onChange(entries: Entry[]): void;
}

/** Less the rows that were added and left empty. */
export function filledRows(entries: Entry[]): Entry[] {
  return entries.filter(({ name, value }) => name || value);
}

/** Names and values, of which the secret ones go into the keychain. */
export function EntryRows({ kind, entries, takesReferences, onChange }: Props): ReactNode {
  return (
    <div className="space-y-2">
      {entries.map((entry, index) => {
        const change = (fields: Partial<Entry>): void => onChange(entries.with(index, { ...entry, ...fields }));
        const isReference = takesReferences && /^!|\$\{?[A-Z_]|\{env:/.test(entry.value ?? '');
        const isSetting = takesReferences && isPlainSetting(entry.value ?? '');
        const isAlwaysSecret = isCredentialName(entry.name) && !isReference && !isSetting;
        const isSecret = entry.secret || isAlwaysSecret;
        return (
          <div key={index} className="flex items-center gap-2">
            <input
              aria-label={`${capitalized(kind)} name`}
              className={CONTROL}
              placeholder={EXAMPLES[kind]}
              autoFocus={entry.name === '' && entry.value === ''}
              value={entry.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <input
              aria-label={`${capitalized(kind)} value`}
              className={CONTROL}
              type={isSecret ? 'password' : 'text'}
              placeholder={entry.value === undefined ? '••••••••••••' : ''}
              value={entry.value ?? ''}
              onChange={({ target }) => change({ value: target.value })}
            />
            <label className="flex shrink-0 items-center gap-1.5 text-muted">
              <input
                type="checkbox"
                className="accent-accent"
                checked={isSecret}
                disabled={isAlwaysSecret}
                onChange={({ target }) => change({ secret: target.checked })}
              />
              Secret
            </label>
            <Button look="quiet" aria-label={`Remove ${kind}`} onClick={() => onChange(entries.toSpliced(index, 1))}>
              <X />
            </Button>
          </div>
        );
      })}
      <Button onClick={() => onChange([...entries, { name: '', value: '', secret: false }])}>
        <Plus /> Add {kind}
      </Button>
    </div>
  );
}
