import { useEffect, useState } from 'react';
import type { Place } from '../../shared/place.ts';
import type { Problem } from '../../shared/problem.ts';
import { goTo } from '../pier.ts';

/** The name of a gateway or a profile holds no slash, so a place can name a tab after one. */
export function splitTab(placeId: string | undefined): { id?: string; tab?: string } {
  const [id, tab] = placeId?.split('/') ?? [];
  return { id, tab };
}

/** Where a problem's button leads. A gateway's faults are mended under Connection, unless they are a model's. */
export function placeToMend({ place, code }: Problem): Place | undefined {
  if (place?.section !== 'gateways' || !place.id) return place;
  return { ...place, id: `${place.id}/${code === 'model' ? 'Models' : 'Connection'}` };
}

/** A page's tab: the one that the user chose, or that its place asks for. */
export function usePlaceTab<Tab extends string>(
  page: Place,
  tabs: Tab[],
  asked: string | undefined,
): [tab: Tab, show: (tab: string) => void] {
  const [chosen, setChosen] = useState(asked);
  useEffect(() => {
    if (asked) setChosen(asked);
  }, [asked]);
  const show = (tab: string): void => {
    setChosen(tab);
    if (asked) goTo(page); // So that the same tab can be asked for again.
  };
  return [tabs.find((tab) => tab === chosen) ?? (tabs[0] as Tab), show];
}
