import type { ReactNode } from 'react';
import { useTopic } from '../pier.ts';

export function WithheldVariables({
  passed,
  onChange,
}: {
  passed: string[];
  onChange(passed: string[]): void;
}): ReactNode {
  const names = [...new Set([...(useTopic('withheld') ?? []), ...passed])];
  return (
    <details open={passed.length > 0 || undefined}>
      <summary className="w-fit rounded text-muted">Advanced</summary>
      <fieldset className="mt-3 space-y-1.5">
        <legend className="font-medium">Withheld variables</legend>
        <p className="text-xs text-muted">
          {names.length > 0
            ? 'These look like credentials, so pi does not get them. Tick one to pass it on.'
            : 'None of your variables looks like a credential, so pi gets them all.'}
        </p>
        {names.map((name) => (
          <label key={name} className="flex items-center gap-2">
            <input
              type="checkbox"
              className="accent-accent"
              checked={passed.includes(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...passed, name] : passed.filter((other) => other !== name))
              }
            />
            <span className="font-mono text-xs">{name}</span>
            {passed.includes(name) && <span className="text-xs text-warn">The agent can read this</span>}
          </label>
        ))}
      </fieldset>
    </details>
  );
}
