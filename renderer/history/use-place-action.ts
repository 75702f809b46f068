import { useEffect, useEffectEvent } from 'react';
import type { Place } from '../../shared/place.ts';
import { goTo, useTopic } from '../pier.ts';

/** Does once what the manager was opened for, and then takes it off the place, so that a reload does not repeat it. */
export function usePlaceAction(actions: Partial<Record<NonNullable<Place['action']>, () => void>>): void {
  const place = useTopic('place');
  const arrive = useEffectEvent(({ action, ...rest }: Place) => {
    const run = action && actions[action];
    if (!run) return;
    run();
    goTo(rest);
  });
  useEffect(() => {
    if (place) arrive(place);
  }, [place]);
}
