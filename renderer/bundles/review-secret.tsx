import type { ReactNode } from 'react';
import type { ReviewedSecret } from '../../shared/bundle.ts';
import { listed } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { Tick } from '../ui/choices.tsx';
import { CONTROL } from '../ui/form.tsx';
import { Badge } from './review-section.tsx';

const SOURCES: Record<ReviewedSecret['from'], string> = {
  bundle: 'It is in the bundle, and goes into your keychain.',
  stored: 'It stays as it is.',
  variable: 'The bundle asks for a variable of yours, and gets nothing unless you agree.',
  wanted: 'It is not in the bundle. Enter it now or later.',
};

interface Props {
  secret: ReviewedSecret;
  typed: string;
  sendsVariable: boolean;
  onType(key: string): void;
  onTick(isOn: boolean): void;
}

export function SecretRow({ secret, typed, sendsVariable, onType, onTick }: Props): ReactNode {
  const { label, hosts, from, variable, rotates } = secret;
  const isOpen = from === 'variable' || from === 'wanted';
  const offered = isOpen && variable && (from === 'variable' || variable.isSet) ? variable : undefined;
  return (
    <div>
      <p>
        {hosts.length > 0 ? (
          <>
            A key is sent to <span className="font-medium">{listed(hosts)}</span>
          </>
        ) : (
          <>
            A secret is set as a variable <Badge tone="warn">The agent can read this</Badge>
          </>
        )}
        {rotates && <Badge>Replaces the old one</Badge>}
      </p>
      <p className="text-xs leading-5 text-muted">
        {revealHidden(label)}. {SOURCES[from]}
      </p>
      {isOpen && (
        <div className="mt-1 mb-3.5 space-y-1.5">
          {offered && (
            <Tick isOn={sendsVariable} onChange={onTick}>
              <span>
                Use my <code className="text-xs">{offered.name}</code>
                {!offered.isSet && <span className="text-muted">, which is not set yet</span>}
              </span>
            </Tick>
          )}
          {!sendsVariable && (
            <input
              type="password"
              autoComplete="off"
              aria-label={label}
              placeholder={`${offered ? 'Or paste' : 'Paste'} it here, for your keychain`}
              className={CONTROL}
              value={typed}
              onChange={({ target }) => onType(target.value)}
            />
          )}
        </div>
      )}
    </div>
  );
}
