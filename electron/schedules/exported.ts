import type { Schedule } from '../../shared/schedule.ts';
import { unknownToPaperclip } from '../../shared/schedule-template.ts';
import type { Home } from '../home/home.ts';
import { SYSTEM_CLOCK } from './clock.ts';
import { ScheduleStore } from './store.ts';

export interface ExportedHeartbeat {
  schedule?: Schedule;
  runtimeConfig?: { heartbeat: { enabled: boolean; intervalSec: number; wakeOnDemand: true } };
  /** What is lost on the way. */
  notes: string[];
}

/** A Paperclip agent has one heartbeat, which is an interval. */
export function paperclipHeartbeat(home: Home, profile: string): ExportedHeartbeat {
  const entries = new ScheduleStore(home, SYSTEM_CLOCK).of(profile);
  const chosen =
    entries.find(({ definition }) => definition?.fields.every_seconds) ?? entries.find((one) => one.definition);
  const notes = entries
    .filter((entry) => entry !== chosen)
    .map(
      ({ name, problem }) =>
        `The schedule “${name}” is left out. ${problem?.message ?? 'An agent has only one heartbeat.'}`,
    );
  if (!chosen?.definition) return { notes };

  const { fields: schedule } = chosen.definition;
  const { every_seconds: intervalSec = 0, cron, prompt } = schedule;
  const lost = unknownToPaperclip(prompt);
  notes.push(`The schedule “${chosen.name}” goes without its limits${cron ? ' and its cron expression' : ''}.`);
  if (lost.length > 0) notes.push(`Paperclip has no value for ${lost.join(', ')}.`);
  const heartbeat = { enabled: chosen.state.isOn && intervalSec > 0, intervalSec, wakeOnDemand: true } as const;
  return { schedule, runtimeConfig: { heartbeat }, notes };
}
