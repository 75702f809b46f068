import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';

export interface Action {
  title: string;
  chord?: string;
  run(): void;
}

/** What can be done on the page that is shown. */
export const useActions = create<{ actions: Action[] }>(() => ({ actions: [] }));

/** Puts an action in the command palette for as long as its component is shown and it can be run. */
export function useAction(title: string, run: (() => void) | undefined, chord?: string): void {
  const runLatest = useEffectEvent(() => run?.());
  const canRun = run !== undefined;
  useEffect(() => {
    if (!canRun) return undefined;
    const action = { title, chord, run: (): void => runLatest() };
    useActions.setState(({ actions }) => ({ actions: [...actions, action] }));
    return () => useActions.setState(({ actions }) => ({ actions: actions.filter((other) => other !== action) }));
  }, [title, chord, canRun]);
}
