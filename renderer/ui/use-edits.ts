import { useState } from 'react';

interface Edits<Values> {
  values: Values;
  set<Name extends keyof Values>(name: Name, value: Values[Name]): void;
  /** For an input, a select or a text area. */
  bind<Name extends keyof Values>(
    name: Name,
  ): { value: Values[Name]; onChange(event: { target: { value: string } }): void };
  reset(): void;
}

/** A form's values: what the user changed, over what is stored. A field they left alone follows its file. */
export function useEdits<Values extends object>(stored: Values): Edits<Values> {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const values = { ...stored, ...edits };
  const set = (name: keyof Values, value: unknown): void => setEdits((earlier) => ({ ...earlier, [name]: value }));
  return {
    values,
    set,
    bind: (name) => ({ value: values[name], onChange: ({ target }) => set(name, target.value) }),
    reset: () => setEdits({}),
  };
}
