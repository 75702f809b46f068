import { Fragment, type ReactNode } from 'react';

/** Names beside their values. A fact with no value is left out. */
export function FactList({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[7rem_minmax(0,1fr)] gap-y-2">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere select-text">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
