import type { KeyboardEvent, ReactNode } from 'react';
import { reveal } from './reveal.ts';
import { UnsavedMark } from './unsaved-mark.tsx';

interface Props<Tab extends string> {
  label: string;
  tabs: readonly Tab[];
  current: Tab;
  unsaved?: string[];
  onChange(tab: NoInfer<Tab>): void;
}

/** For under a `DetailHeader`. Arrow keys move among the tabs, and Tab leaves them. */
export function Tabs<Tab extends string>({ label, tabs, current, unsaved, onChange }: Props<Tab>): ReactNode {
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLElement>): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    const index = (tabs.indexOf(current) + step + tabs.length) % tabs.length;
    (currentTarget.children[index] as HTMLElement).focus();
    onChange(tabs[index] as Tab);
  };
  return (
    <div className="shrink-0">
      <div
        role="tablist"
        aria-label={label}
        className="flex flex-wrap gap-0.5 border-b border-line px-4 py-1.5 narrow:flex-nowrap narrow:overflow-x-auto narrow:px-2 short:py-1"
        onKeyDown={onKeyDown}
      >
        {tabs.map((tab) => (
          <button
            key={tab}
            ref={tab === current ? reveal : undefined}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            className="flex h-7 items-center gap-1 rounded-md px-2 narrow:px-1.5 font-medium whitespace-nowrap text-muted hover:bg-hover aria-selected:bg-selected aria-selected:text-ink"
            onClick={() => onChange(tab)}
          >
            {tab}
            {unsaved?.includes(tab) && <UnsavedMark />}
          </button>
        ))}
      </div>
    </div>
  );
}
