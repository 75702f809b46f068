import type { ResultOf } from '../../shared/contract.ts';
import type { scheduleMethods } from '../../shared/methods/schedules.ts';
import { scheduleId, type TimingPreview } from '../../shared/schedule-view.ts';
import type { Core } from '../core.ts';
import { requireTiming } from '../schedules/schedule-file.ts';
import { previewTiming } from '../schedules/timing.ts';
import type { Handlers } from './connection.ts';

export function scheduleHandlers({ schedules, budgets, profiles }: Core): Pick<Handlers, keyof typeof scheduleMethods> {
  return {
    'schedules.add': (draft) => schedules.add(draft),
    'schedules.edit': (draft) => schedules.edit(draft),
    'schedules.pause': ({ isPaused, ...ref }) => schedules.setPaused(ref, isPaused),
    'schedules.remove': (ref) => schedules.remove(ref),
    'schedules.stop': (ref) => schedules.scheduler.stop(ref),
    'schedules.runs': (ref) => schedules.get(ref).state.runs,
    async 'schedules.wake'({ wait, ...ref }, { cancelled }): Promise<ResultOf<'schedules.wake'>> {
      // One who does not wait for the run would not hear that it is refused.
      if (!wait) await budgets.require(profiles.get(ref.profile));
      return Promise.all(
        schedules.wake(ref).map(async (woken) => ({
          id: scheduleId(woken),
          run: wait ? await schedules.whenEnded(woken, cancelled) : schedules.endedRun(woken),
        })),
      );
    },
    'schedules.preview'({ first, ...timing }): TimingPreview {
      requireTiming(timing, Date.now());
      return previewTiming(timing, Date.now(), first);
    },
  };
}
