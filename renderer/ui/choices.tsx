import { type ReactNode, useId } from 'react';
import { toggled } from './toggled.ts';

export const BOX = 'divide-y divide-line overflow-hidden rounded-md border border-edge bg-raised';

/** Quieter than a box, so that its rows are not taken for text fields. */
export const LIST = 'divide-y divide-line overflow-hidden rounded-md border border-line bg-panel empty:hidden';

export function Group({ label, help, children }: { label: string; help?: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">{label}</legend>
      {children}
      {help && <p className="text-xs wrap-anywhere text-muted">{help}</p>}
    </fieldset>
  );
}

interface RadiosProps<Value extends string> {
  label: string;
  options: { value: Value; label: string; summary: string }[];
  value: Value;
  onChange(value: Value): void;
}

/** A few choices, each with a line on what it means. */
export function Radios<Value extends string>({ label, options, value, onChange }: RadiosProps<Value>): ReactNode {
  const name = useId();
  return (
    <Group label={label}>
      <div className={BOX}>
        {options.map((option) => (
          <label key={option.value} className="flex items-center gap-2.5 px-2.5 py-1.5 hover:bg-hover">
            <input
              type="radio"
              name={name}
              className="accent-accent"
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span className="w-14 shrink-0 font-medium">{option.label}</span>
            <span className="text-muted">{option.summary}</span>
          </label>
        ))}
      </div>
    </Group>
  );
}

interface TickProps {
  isOn: boolean;
  onChange(isOn: boolean): void;
  children: ReactNode;
}

export function Tick({ isOn, onChange, children }: TickProps): ReactNode {
  return (
    <label className="flex w-fit items-center gap-2">
      <input
        type="checkbox"
        className="accent-accent"
        checked={isOn}
        onChange={({ target }) => onChange(target.checked)}
      />
      {children}
    </label>
  );
}

interface TicksProps<Value extends string> {
  all: readonly Value[];
  chosen: Value[];
  onChange(chosen: Value[]): void;
}

export function Ticks<Value extends string>({ all, chosen, onChange }: TicksProps<Value>): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-4 gap-y-1.5">
      {all.map((value) => (
        <Tick
          key={value}
          isOn={chosen.includes(value)}
          onChange={(isOn) => onChange(toggled(all, chosen, value, isOn))}
        >
          {value}
        </Tick>
      ))}
    </div>
  );
}
