import type { installMethods } from '../../shared/methods/installs.ts';
import type { Core } from '../core.ts';
import { coalesced, whenAborted } from '../platform/async.ts';
import type { Handlers } from './connection.ts';

export function installHandlers({ installs, profiles }: Core): Pick<Handlers, keyof typeof installMethods> {
  const { downloads, releaseWatch } = installs;
  const { jobs } = downloads;
  return {
    'installs.scan': () => installs.all.checkAll(),
    'installs.install': ({ version }, { cancelled, update }) =>
      downloads.install(version, { signal: cancelled, onProgress: update }),
    'installs.start': ({ version }) => downloads.start(version),
    'installs.cancel': ({ version }) => jobs.cancel(version),
    async 'installs.watchJobs'(_input, { cancelled, update }): Promise<void> {
      const unsubscribe = jobs.changed.subscribe(coalesced(() => update(jobs.list())));
      update(jobs.list());
      await whenAborted(cancelled);
      unsubscribe();
    },
    'installs.addPath': ({ path }) => installs.addPath(path),
    'installs.remove': async ({ id }) => ({ token: await installs.remove(id) }),
    'installs.makeDefault': ({ id }) => installs.makeDefault(id),
    'installs.pinnedBy'({ id }): string[] {
      const scriptOf = (pin: string): string => installs.find(pin)?.path ?? pin;
      return profiles.names().filter((name) => {
        const { pi } = profiles.view(name);
        return pi && scriptOf(pi) === scriptOf(id);
      });
    },
    'installs.versions': (_input, { cancelled }) => releaseWatch.versions(cancelled),
    'installs.changelog': ({ version }, { cancelled }) => installs.changelog(version, cancelled),
  };
}
