import { useState } from 'react';

type Bind<Name> = (name: Name) => { value: string; onChange(event: { target: { value: string } }): void };

/** The text fields of a dialog. Unlike a page's edits, they go when it closes. */
export function useTexts<Name extends string>(
  initial: Record<Name, string>,
): [texts: Record<Name, string>, bind: Bind<Name>] {
  const [texts, setTexts] = useState(initial);
  return [
    texts,
    (name) => ({ value: texts[name], onChange: ({ target }) => setTexts({ ...texts, [name]: target.value }) }),
  ];
}
