import type { proposalMethods } from '../../shared/methods/proposals.ts';
import { PierError } from '../../shared/problem.ts';
import type { ProposalView } from '../../shared/receipts.ts';
import type { Core } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import type { Handlers } from './connection.ts';

export function proposalHandlers(core: Core): Pick<Handlers, keyof typeof proposalMethods> {
  const { proposals } = core.httpTools;
  return {
    'httpTools.remove': ({ profile, tool }) => core.profileDesk.removeTable(profile, 'http_tools', tool),
    'proposals.list': ({ profile }) => proposals.waiting(profile),
    'proposals.read': ({ id }) => proposals.view(id),

    async 'proposals.follow'({ id }, { update, cancelled }): Promise<void> {
      const publish = (): Promise<void> => proposals.view(id).then(update);
      const unsubscribe = proposals.changed.subscribe((changed) => {
        if (changed === id) publish().catch(core.log);
      });
      await publish()
        .then(() => whenAborted(cancelled))
        .finally(unsubscribe);
    },

    'proposals.decide'({ id, digest, apply }, { caller }): Promise<ProposalView> {
      // The agent's own shell can reach the socket.
      if (caller.kind === 'window' || proposals.isOwnedBy(caller, id)) return proposals.decide(id, digest, apply);
      throw new PierError({
        code: 'forbidden',
        message: 'That proposal was not made in this command’s own turn.',
        hint: 'Apply or reject it in the manager.',
      });
    },
  };
}
