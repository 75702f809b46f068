import type { Approval, PierEvent } from '../../shared/events.ts';
import type { Cli } from './cli.ts';

/** A turn over the socket, as `pier run` at a terminal starts it. `approve` answers, or with `undefined` does not. */
export async function startTurn(
  cli: Cli,
  input: object,
  approve: (approval: Approval) => boolean | undefined = () => undefined,
) {
  const link = await cli.link();
  const events: PierEvent[] = [];
  const approvals: Approval[] = [];
  const turn = { link, events, approvals, conversation: '' };
  const result = link.client.call(
    'turns.run',
    { prompt: 'go', callerCwd: cli.machine.home, canApprove: true, ...input },
    {
      onUpdate({ conversation, events: batch }) {
        turn.conversation = conversation;
        events.push(...batch);
        for (const { approval } of batch.filter((event) => event.type === 'approval_requested')) {
          approvals.push(approval);
          const allow = approve(approval);
          if (allow !== undefined)
            void link.client.call('approvals.answer', { conversation, approval: approval.id, allow });
        }
      },
    },
  );
  return Object.assign(turn, { result: result.finally(link.close) });
}
