import type { BridgeStatus } from '../../shared/bridge.ts';
import type { bridgeMethods } from '../../shared/methods/bridges.ts';
import type { Core } from '../core.ts';
import { coalesced, whenAborted } from '../platform/async.ts';
import type { Handlers } from './connection.ts';

export function bridgeHandlers({ bridges, profiles, log }: Core): Pick<Handlers, keyof typeof bridgeMethods> {
  return {
    async 'bridges.watch'({ profile }, { update, cancelled }): Promise<void> {
      const publish = coalesced(() => void bridges.statuses(profile).then(update, log));
      const connect = (): void => {
        bridges.connect(profile);
        publish();
      };
      const subscriptions = [bridges.changed.subscribe(publish), profiles.changed.subscribe(connect)];
      connect();
      await whenAborted(cancelled);
      for (const unsubscribe of subscriptions) unsubscribe();
    },
    async 'bridges.reconnect'({ profile, server }): Promise<BridgeStatus[]> {
      await bridges.reconnect(profile, server);
      return bridges.statuses(profile);
    },
  };
}
