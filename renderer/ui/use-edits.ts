import { create } from 'zustand';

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

/** By form, so that a look at another page does not lose what was typed. */
const useUnsaved = create<Record<string, object | undefined>>(() => ({}));

/** A form's values: what the user changed, over what is stored. A field they left alone follows its file. */
export function useEdits<Values extends object>(form: string, stored: Values): Edits<Values> {
  const changed: Partial<Values> = useUnsaved((unsaved) => unsaved[form]) ?? {};
  const values = { ...stored, ...changed };
  const set = (name: keyof Values, value: unknown): void =>
    useUnsaved.setState((unsaved) => ({ [form]: { ...unsaved[form], [name]: value } }));
  return {
    values,
    changed,
    set,
    bind: (name) => ({ value: values[name], onChange: ({ target }) => set(name, target.value) }),
    reset: () => useUnsaved.setState({ [form]: undefined }),
  };
}
