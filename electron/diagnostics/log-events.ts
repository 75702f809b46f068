import { scheduleId } from '../../shared/schedule-view.ts';
import type { Core } from '../core.ts';
import { describeFailure, outlineFault } from './faults.ts';
import { describeVersions } from './versions.ts';

/** Logs what it takes to explain a fault afterwards. Work that goes well leaves no entry. */
export function logEvents({ log, keychain, conversations, schedules }: Core): void {
  log(`Started ${describeVersions()} as process ${process.pid}.`);

  const logKeychain = (): void =>
    log(keychain.fault ? `The keychain cannot be used: ${keychain.fault}.` : 'The keychain works again.');
  if (keychain.fault) logKeychain();
  keychain.changed.subscribe(logKeychain);

  conversations.events.subscribe(({ id, profile, transcript }, event) => {
    const turn = (): string => `A turn of ${profile} on ${transcript.model} in ${id}`;
    if (event.type === 'settled' && event.problem) log(describeFailure(turn(), event.problem));
    if (event.type === 'retry')
      log(outlineFault(`${turn()} retries (${event.attempt} of ${event.maxAttempts}).`, event.reason));
  });
  schedules.scheduler.news.subscribe((news) => log(`The schedule ${scheduleId(news)}: ${news.lead}.`));
}
