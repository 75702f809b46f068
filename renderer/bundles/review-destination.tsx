import type { ReactNode } from 'react';
import { TOUR } from '../../shared/tour.ts';
import { NEW, useTopic } from '../pier.ts';
import { CONTROL } from '../ui/form.tsx';

interface Destination {
  name: string;
  isNew: boolean;
}

interface DestinationProps {
  value: Destination;
  freeName: string;
  fault?: string;
  onChange(value: Destination): void;
}

export function DestinationFields({ value: { name, isNew }, freeName, fault, onChange }: DestinationProps): ReactNode {
  const profiles = (useTopic('profiles') ?? []).filter((profile) => profile.name !== TOUR);
  return (
    <div className="-mt-1.5 narrow:mt-0 grid grid-cols-2 gap-x-2 gap-y-1.5">
      <select
        aria-label="Import into"
        className={CONTROL}
        value={isNew ? NEW : name}
        onChange={({ target: { value } }) => onChange({ name: value === NEW ? freeName : value, isNew: value === NEW })}
      >
        <option value={NEW}>A new profile</option>
        {profiles.map((profile) => (
          <option key={profile.name}>{profile.name}</option>
        ))}
      </select>
      {isNew && (
        <input
          aria-label="Profile name"
          aria-invalid={Boolean(fault)}
          className={CONTROL}
          value={name}
          onChange={({ target }) => onChange({ name: target.value, isNew })}
        />
      )}
      {fault && (
        <p role="alert" className="col-span-2 text-xs text-bad">
          {fault}
        </p>
      )}
    </div>
  );
}
