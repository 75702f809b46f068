import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Shape } from '../../../shared/field-spec.ts';
import { type Fields, isFields } from '../../../shared/fields.ts';
import { Button } from '../../ui/button.tsx';
import { COMPACT, type ControlProps } from './inline-control.tsx';
import { alternativesOf, blankOf, fits, isInline, kindLabel } from './shapes.ts';

/** Draws a value within this one. It is passed in, since shapes nest without end. */
type Inner = (props: ControlProps) => ReactNode;

interface Props extends Omit<ControlProps, 'shape'> {
  item: Shape;
  inner: Inner;
}

function Entry({
  label,
  item,
  onRemove,
  children,
}: {
  label: string;
  item: Shape;
  onRemove(): void;
  children: ReactNode;
}): ReactNode {
  const remove = (
    <Button look="quiet" aria-label={`Remove ${label}`} onClick={onRemove}>
      <X />
    </Button>
  );
  const isBlock = !isInline(item) && !alternativesOf(item);
  return (
    <fieldset
      aria-label={label}
      className={isBlock ? 'min-w-0 rounded-lg border border-line py-1 pr-1 pl-3' : 'flex min-w-0 items-start gap-2'}
    >
      <div className={`flex items-center justify-between ${isBlock ? 'font-medium' : 'h-7 w-32 shrink-0'}`}>
        <span className="truncate" title={label}>
          {label}
        </span>
        {isBlock && remove}
      </div>
      <div className={isBlock ? 'pr-2' : 'min-w-0 flex-1'}>{children}</div>
      {!isBlock && remove}
    </fieldset>
  );
}

export function ListControl({ label, item, value, onChange, inner }: Props): ReactNode {
  const entries: unknown[] = Array.isArray(value) ? value : [];
  return (
    <div className="space-y-2">
      {entries.map((entry, index) => {
        const title = `${label} ${index + 1}`;
        const rest = entries.toSpliced(index, 1);
        return (
          <Entry key={index} label={title} item={item} onRemove={() => onChange(rest.length > 0 ? rest : undefined)}>
            {inner({
              label: title,
              shape: item,
              value: entry,
              onChange: (next) => onChange(entries.with(index, next)),
            })}
          </Entry>
        );
      })}
      <Button aria-label={`Add to ${label}`} onClick={() => onChange([...entries, blankOf(item)])}>
        <Plus /> Add
      </Button>
    </div>
  );
}

export function MapControl({ label, item, value, onChange, inner }: Props): ReactNode {
  const entries: Fields = isFields(value) ? value : {};
  const [typed, setTyped] = useState('');
  const add = (): void => {
    if (typed.trim() && !Object.hasOwn(entries, typed.trim())) onChange({ ...entries, [typed.trim()]: blankOf(item) });
    setTyped('');
  };
  return (
    <div className="space-y-2">
      {Object.entries(entries).map(([name, entry]) => {
        const { [name]: _removed, ...rest } = entries;
        return (
          <Entry key={name} label={name} item={item} onRemove={() => onChange(rest)}>
            {inner({
              label: name,
              shape: item,
              value: entry,
              onChange: (next) => onChange({ ...entries, [name]: next }),
            })}
          </Entry>
        );
      })}
      <div className="flex gap-2">
        <input
          aria-label={`New entry of ${label}`}
          className={`${COMPACT} max-w-56`}
          placeholder={/overrides$/.test(label) ? 'Model id' : 'Name'}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            add();
          }}
        />
        <Button aria-label={`Add to ${label}`} onClick={add}>
          <Plus /> Add
        </Button>
      </div>
    </div>
  );
}

export function EitherControl({
  label,
  shapes,
  value,
  onChange,
  inner,
}: Omit<Props, 'item'> & { shapes: Shape[] }): ReactNode {
  // An emptied input has no value to tell its kind by.
  const [chosen, setChosen] = useState(0);
  const fitting = shapes.findIndex((shape) => fits(shape, value));
  const index = fitting === -1 ? chosen : fitting;
  const shape = shapes[index] as Shape;
  const change = (kind: number, next: unknown): void => {
    setChosen(kind);
    onChange(next);
  };
  return (
    <div className={isInline(shape) ? 'flex gap-2' : 'space-y-2'}>
      <select
        aria-label={`Type of ${label}`}
        className={`${COMPACT} w-28! shrink-0`}
        value={index}
        onChange={({ target }) => change(Number(target.value), blankOf(shapes[Number(target.value)] as Shape))}
      >
        {shapes.map((option, position) => (
          <option key={position} value={position}>
            {kindLabel(option)}
          </option>
        ))}
      </select>
      {inner({ label, shape, value, onChange: (next) => change(index, next) })}
    </div>
  );
}
