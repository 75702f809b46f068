import type { Status, Topic, Topics } from '../../shared/topics.ts';
import type { Core } from '../core.ts';
import { coalesced, Serial, whenAborted } from '../platform/async.ts';
import { breathe } from '../platform/breathe.ts';
import type { Signal } from '../platform/signal.ts';
import { describeUnsaved } from '../unsaved.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';
import { readSettings } from './settings-handlers.ts';

type Sources = { [T in Topic]: { read(): Topics[T] | Promise<Topics[T]>; changes: { changed: Signal }[] } };

function topicSources(core: Core, desktop: Desktop, version: string): Sources {
  const { home, settings, recents, keychain, installs, gateways, profiles, supervisor, conversations, quick } = core;
  return {
    status: {
      changes: [keychain, supervisor, conversations, settings, desktop, core.disk],
      async read(): Promise<Status> {
        await keychain.probed;
        const problems = [
          core.disk.look(),
          keychain.problem,
          desktop.problem,
          settings.read().problem,
          recents.read().problem,
        ];
        return {
          pid: process.pid,
          version,
          home: home.path,
          keychain: keychain.fault ? 'unavailable' : 'available',
          runningTurns: conversations.running.length,
          unsaved: describeUnsaved(core),
          processes: supervisor.processes,
          problems: problems.filter((problem) => problem !== undefined),
        };
      },
    },
    settings: {
      changes: [settings, profiles, desktop, core.updates ?? []].flat(),
      read: () => readSettings(core, desktop),
    },
    installs: { changes: [installs, settings], read: () => installs.list() },
    releases: { changes: [installs], read: () => installs.releases },
    gateways: { changes: [gateways, keychain], read: () => gateways.list().map(core.gatewayDesk.view) },
    profiles: { changes: [profiles, gateways], read: () => profiles.names().map((name) => profiles.view(name)) },
    withheld: { changes: [core.environment], read: () => core.environment.withheld() },
    trusted: { changes: [core.trust], read: () => core.trust.list() },
    bundles: { changes: [core.bundles, profiles, gateways], read: () => core.bundles.list() },
    schedules: { changes: [core.schedules.scheduler], read: () => core.schedules.list() },
    conversations: { changes: [conversations, core.history], read: () => conversations.list() },
    quick: { changes: [quick, profiles, recents, settings], read: () => quick.state },
    place: { changes: [desktop], read: () => desktop.place },
  };
}

export function topicHandlers(
  core: Core,
  desktop: Desktop,
  version: string,
): Pick<Handlers, 'topics.read' | 'topics.watch'> {
  const sources = topicSources(core, desktop, version);
  return {
    'topics.read': ({ topic }) => sources[topic].read(),

    async 'topics.watch'({ topic }, { update, cancelled }): Promise<void> {
      const source = sources[topic];
      const reads = new Serial(); // So that a slow read never lands on top of a later one.
      let sent = '';
      const publish = (): void => {
        const read = reads.run(async () => {
          await breathe(); // One change may concern several topics in both windows.
          const value = await source.read();
          await breathe(); // With thousands of models, each of these steps is a long one.
          const text = JSON.stringify(value);
          await breathe();
          if (text !== sent) update(value);
          sent = text;
        });
        read.catch(core.log);
      };
      const subscriptions = source.changes.map(({ changed }) => changed.subscribe(coalesced(publish)));
      publish();
      await whenAborted(cancelled);
      for (const unsubscribe of subscriptions) unsubscribe();
    },
  };
}
