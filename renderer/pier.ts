import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { Client } from '../shared/client.ts';
import type { Place } from '../shared/place.ts';
import type { Topic, Topics } from '../shared/topics.ts';
import type { Transport } from '../shared/wire.ts';

declare global {
  interface Window {
    /** Put there by the preload script. */
    pier: Transport;
    /** Empty for a file that is not on disk. */
    pathOfFile(file: File): string;
  }
}

export const pier = new Client(window.pier);

const stores = new Map<Topic, UseBoundStore<StoreApi<{ value?: unknown }>>>();

/** A topic's latest value, or nothing until it has arrived. A page watches each topic once, from its first use. */
export function useTopic<T extends Topic>(topic: T): Topics[T] | undefined {
  let useStore = stores.get(topic);
  if (!useStore) {
    const created = create<{ value?: unknown }>(() => ({}));
    void pier.watch(topic, (value) => created.setState({ value }));
    stores.set(topic, created);
    useStore = created;
  }
  return useStore((state) => state.value) as Topics[T] | undefined;
}

/** Stands where an id would, for the form that adds an entry. No name can start with it. */
export const NEW = '+';

export function goTo(place?: Place): void {
  void pier.call('manager.open', { place });
}
