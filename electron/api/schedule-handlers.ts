import type { scheduleMethods } from '../../shared/methods/schedules.ts';
import { scheduleId, type TimingPreview } from '../../shared/schedule-view.ts';
import type { Core } from '../core.ts';
import { requireTiming } from '../schedules/schedule-file.ts';
import { previewTiming } from '../schedules/timing.ts';
import type { Handlers } from './connection.ts';

export function scheduleHandlers({ schedules }: Core): Pick<Handlers, keyof typeof scheduleMethods> {
  return {
    'schedules.add': (draft) => schedules.add(draft),
    'schedules.edit': (draft) => schedules.edit(draft),
    'schedules.pause': ({ isPaused, ...ref }) => schedules.setPaused(ref, isPaused),
    'schedules.remove': (ref) => schedules.remove(ref),
    'schedules.stop': (ref) => schedules.scheduler.stop(ref),
    'schedules.runs': (ref) => schedules.get(ref).state.runs,
    'schedules.wake': ({ wait, ...ref }, { cancelled }) =>
      Promise.all(
        schedules.wake(ref).map(async (woken) => ({
          id: scheduleId(woken),
          run: wait ? await schedules.whenEnded(woken, cancelled) : schedules.endedRun(woken),
        })),
      ),
    'schedules.preview'({ first, ...timing }): TimingPreview {
      requireTiming(timing, Date.now());
      return previewTiming(timing, Date.now(), first);
    },
  };
}
