import type { ReactNode } from 'react';
import type { Preset } from '../../shared/gateway.ts';
import { Field } from '../ui/form.tsx';

const GROUPS: Record<Preset['kind'], string> = { server: 'Proxies and local servers', provider: 'Providers' };

interface Props {
  presets: Preset[];
  value: Preset | undefined;
  onChange(preset: Preset | undefined): void;
}

export function PresetField({ presets, value, onChange }: Props): ReactNode {
  const sorted = presets.toSorted((a, b) => a.name.localeCompare(b.name));
  return (
    <Field name="preset" label="Provider">
      {(control) => (
        <select
          {...control}
          value={value?.id ?? ''}
          onChange={({ target }) => onChange(presets.find(({ id }) => id === target.value))}
        >
          <option value="">Any endpoint</option>
          {Object.entries(GROUPS).map(([kind, label]) => (
            <optgroup key={kind} label={label}>
              {sorted
                .filter((preset) => preset.kind === kind)
                .map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      )}
    </Field>
  );
}
