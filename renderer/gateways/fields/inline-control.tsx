import type { ReactNode } from 'react';
import type { Shape } from '../../../shared/field-spec.ts';
import { Tick } from '../../ui/choices.tsx';
import { labelOf } from '../../ui/field-names.ts';
import { CONTROL } from '../../ui/form.tsx';
import { toggled } from '../../ui/toggled.ts';

export const COMPACT = `${CONTROL} py-0.75!`;

export interface ControlProps {
  label: string;
  shape: Shape;
  value: unknown;
  /** With `undefined`, the field is not set. */
  onChange(value: unknown): void;
}

interface Props extends ControlProps {
  fallback?: unknown;
  describedBy?: string;
  isInvalid?: boolean;
}

const wordFor = (option: unknown): string => (typeof option === 'boolean' ? (option ? 'Yes' : 'No') : String(option));
const focus = (control: HTMLElement | null): void => control?.focus();

export function InlineControl({ label, shape, value, onChange, fallback, describedBy, isInvalid }: Props): ReactNode {
  const control = {
    'aria-label': label,
    'aria-describedby': describedBy,
    'aria-invalid': isInvalid,
    className: COMPACT,
    ref: isInvalid ? focus : undefined,
  };
  if (shape.kind === 'text' || shape.kind === 'number') {
    const read = shape.kind === 'number' ? Number : String;
    return (
      <input
        {...control}
        {...(shape.kind === 'number' && { type: 'number', step: 'any' })}
        className={`${COMPACT} [&::-webkit-inner-spin-button]:hidden`}
        placeholder={fallback === undefined ? '' : String(fallback)}
        value={(value as string | number | undefined) ?? ''}
        onChange={({ target }) => onChange(target.value === '' ? undefined : read(target.value))}
      />
    );
  }
  if (shape.kind === 'boolean' || shape.kind === 'choice') {
    const options: unknown[] = shape.kind === 'choice' ? shape.options : [true, false];
    return (
      <select
        {...control}
        className={`${COMPACT} ${value === undefined ? 'text-muted' : ''}`}
        value={options.indexOf(value)}
        onChange={({ target }) => onChange(options[Number(target.value)])}
      >
        <option value={-1}>
          {fallback === undefined ? 'Default' : `Default (${wordFor(fallback).toLowerCase()})`}
        </option>
        {options.map((option, index) => (
          <option key={index} value={index}>
            {wordFor(option)}
          </option>
        ))}
      </select>
    );
  }
  if (shape.kind !== 'list' || shape.item.kind !== 'choice') return null;
  const chosen = (value ?? fallback ?? []) as string[];
  const { options } = shape.item;
  return (
    <fieldset aria-label={label} className="flex h-7 items-center gap-4">
      {options.map((option) => (
        <Tick
          key={option}
          isOn={chosen.includes(option)}
          onChange={(isOn) => onChange(toggled(options, chosen, option, isOn))}
        >
          {labelOf(option)}
        </Tick>
      ))}
    </fieldset>
  );
}
