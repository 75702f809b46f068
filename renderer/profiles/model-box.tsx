import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { OptionList, rowAfter } from '../ui/option-list.tsx';
import { MAX_ROWS, search } from '../ui/search.ts';

interface Props extends Omit<ComponentProps<'input'>, 'onChange'> {
  models: string[];
  value: string;
  onChange(text: string): void;
  /** For a box that adds to a list, and is not a value itself. */
  onChoose?(model: string): void;
}

/** A text box that suggests models, since there may be thousands. */
export function ModelBox({ models, value, onChange, onChoose = onChange, ...input }: Props): ReactNode {
  const list = useId();
  /** Set while the list is open. */
  const [active, setActive] = useState<number>();
  const options = models.map((label) => ({ label, isCurrent: label === value }));
  const rows = active === undefined ? [] : search(options, models.includes(value) ? '' : value).slice(0, MAX_ROWS);
  const open = (): void =>
    setActive(
      Math.max(
        search(options, '').findIndex(({ isCurrent }) => isCurrent),
        0,
      ),
    );
  const choose = (model: string): void => {
    setActive(undefined);
    onChoose(model);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = rowAfter(event.key, active ?? 0, rows.length);
    const row = rows[active ?? -1];
    if (event.nativeEvent.isComposing) return;
    if (active === undefined && ['ArrowDown', 'ArrowUp'].includes(event.key)) open();
    else if (next !== undefined) setActive(next);
    else if (event.key === 'Enter' && row) choose(row.label);
    else if (event.key === 'Escape' && row) setActive(undefined);
    else return;
    event.preventDefault();
  };

  return (
    <div className="relative">
      <input
        {...input}
        role="combobox"
        aria-expanded={rows.length > 0}
        aria-controls={list}
        aria-activedescendant={rows.length > 0 ? `${list}-${active}` : undefined}
        value={value}
        onKeyDown={onKeyDown}
        onClick={open}
        onBlur={() => setActive(undefined)}
        onChange={({ target }) => {
          onChange(target.value);
          setActive(target.value && !models.includes(target.value) ? 0 : undefined);
        }}
      />
      <OptionList
        id={list}
        label="Models"
        rows={rows}
        active={active ?? 0}
        className="absolute inset-x-0 top-full z-10 mt-1 max-h-56 rounded-md border border-edge bg-raised p-1 shadow-lg shadow-[#0002]"
        onChoose={({ label }) => choose(label)}
      >
        {({ label }) => (
          // Cut at the start, since it is the end that tells one gateway's models apart.
          <span dir="rtl" className="truncate">
            <bdi dir="ltr">{label}</bdi>
          </span>
        )}
      </OptionList>
    </div>
  );
}
