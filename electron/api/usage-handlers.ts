import { setTimeout } from 'node:timers/promises';
import type { usageMethods } from '../../shared/methods/usage.ts';
import type { Core } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import type { Handlers } from './connection.ts';

/** A busy turn adds requests faster than anyone can read a chart. */
const PAUSE_MS = 1000;

export function usageHandlers({ ledger }: Core): Pick<Handlers, keyof typeof usageMethods> {
  return {
    async 'usage.watch'({ days }, { cancelled, update }): Promise<void> {
      let due = Promise.withResolvers<void>();
      const unsubscribe = ledger.changed.subscribe(() => due.resolve());
      void whenAborted(cancelled).then(() => due.resolve());
      try {
        while (!cancelled.aborted) {
          due = Promise.withResolvers();
          update(await ledger.report(days));
          await Promise.all([due.promise, setTimeout(PAUSE_MS)]);
        }
      } finally {
        unsubscribe();
      }
    },
  };
}
