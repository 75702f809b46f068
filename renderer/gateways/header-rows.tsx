import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isCredentialName } from '../../shared/credentials.ts';
import type { HeaderRow } from '../../shared/gateway.ts';
import { Button } from '../ui/button.tsx';
import { CONTROL } from '../ui/form.tsx';

interface Props {
  headers: HeaderRow[];
  onChange(headers: HeaderRow[]): void;
  isUntitled?: boolean;
}

export function filledRows(headers: HeaderRow[]): HeaderRow[] {
  return headers.filter(({ name, value }) => name || value);
}

export function HeaderRows({ headers, onChange, isUntitled }: Props): ReactNode {
  return (
    <fieldset className="relative min-w-0 space-y-2">
      <legend className={isUntitled ? 'sr-only' : 'mb-1.5 font-medium'}>Extra headers</legend>
      {headers.map((header, index) => {
        const change = (fields: Partial<HeaderRow>): void => onChange(headers.with(index, { ...header, ...fields }));
        const isAlwaysSecret = isCredentialName(header.name);
        const isSecret = header.secret || isAlwaysSecret;
        return (
          <div key={index} className="flex items-center gap-2">
            <input
              aria-label="Header name"
              className={CONTROL}
              placeholder="X-Team"
              value={header.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <input
              aria-label="Header value"
              className={CONTROL}
              type={isSecret ? 'password' : 'text'}
              placeholder={header.value === undefined ? '••••••••••••' : ''}
              value={header.value ?? ''}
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
            <Button look="quiet" aria-label="Remove header" onClick={() => onChange(headers.toSpliced(index, 1))}>
              <X />
            </Button>
          </div>
        );
      })}
      <Button onClick={() => onChange([...headers, { name: '', value: '', secret: false }])}>
        <Plus /> Add header
      </Button>
    </fieldset>
  );
}
