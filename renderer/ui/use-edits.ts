import { createContext } from 'react';
import { create } from 'zustand';
import type { Place } from '../../shared/place.ts';

interface Edits<Values> {
  values: Values;
  /** Only what the user changed, so that a save cannot undo an edit made by hand meanwhile. */
  changed: Partial<Values>;
  set<Name extends keyof Values>(name: Name, value: Values[Name]): void;
  /** For an input, a select or a text area. */
  bind<Name extends keyof Values>(
    name: Name,
  ): { value: Values[Name]; onChange(event: { target: { value: string } }): void };
  reset(): void;
}

type Unsaved = Record<string, object | undefined>;

/** By form, so that a look at another page does not lose what was typed. */
const useUnsaved = create<Unsaved>(() => ({}));

/** Names the form of one tab of a stored entry. The `Form` under it shows whether it has unsaved changes. */
export const TabForm = createContext('');

/** With no tab, it is what the names of all that entry's forms start with. */
export function tabForm({ section, id }: Place, tab: string = ''): string {
  return `${section}/${id}/${tab}`;
}

export function useIsUnsaved(form: string): boolean {
  return useUnsaved((unsaved) => unsaved[form] !== undefined);
}

/** Gives a way to ask which tabs of an entry have unsaved changes. */
export function useUnsavedTabs(): (entry: Place) => string[] {
  const unsaved = useUnsaved();
  return (entry) => tabsIn(unsaved, entry);
}

function tabsIn(unsaved: Unsaved, entry: Place): string[] {
  const start = tabForm(entry);
  return Object.keys(unsaved)
    .filter((form) => unsaved[form] && form.startsWith(start))
    .map((form) => form.slice(start.length));
}

export function discardEdits(form: string): void {
  useUnsaved.setState({ [form]: undefined });
}

/** For a deleted entry, or a later one of its name would inherit them. */
export function dropEdits(entry: Place): void {
  for (const tab of tabsIn(useUnsaved.getState(), entry)) discardEdits(tabForm(entry, tab));
}

export function moveEdits(from: Place, to: Place): void {
  const unsaved = useUnsaved.getState();
  dropEdits(from);
  dropEdits(to);
  for (const tab of tabsIn(unsaved, from)) useUnsaved.setState({ [tabForm(to, tab)]: unsaved[tabForm(from, tab)] });
}

/** A form's values: what the user changed, over what is stored. A field they left alone follows its file. */
export function useEdits<Values extends object>(form: string, stored: Values): Edits<Values> {
  const changed: Partial<Values> = useUnsaved((unsaved) => unsaved[form]) ?? {};
  const values = { ...stored, ...changed };
  const set = (name: keyof Values, value: unknown): void =>
    useUnsaved.setState((unsaved) => {
      const changes = Object.entries({ ...unsaved[form], [name]: value }).filter(
        ([field, typed]) => JSON.stringify(typed) !== JSON.stringify(stored[field as keyof Values]),
      );
      return { [form]: changes.length > 0 ? Object.fromEntries(changes) : undefined };
    });
  return {
    values,
    changed,
    set,
    bind: (name) => ({ value: values[name], onChange: ({ target }) => set(name, target.value) }),
    reset: () => discardEdits(form),
  };
}
