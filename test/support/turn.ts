import type { Answer, Approval } from '../../shared/approval.ts';
import type { PierEvent } from '../../shared/events.ts';
import type { Cli } from './cli.ts';

/** A turn over the socket, as `pier run` at a terminal starts it. `approve` answers, or with `undefined` does not. */
export async function startTurn(
  cli: Cli,
  input: object,
  approve: (approval: Approval) => Answer | boolean | undefined = () => undefined,
) {
  const link = await cli.link();
  const events: PierEvent[] = [];
  const approvals: Approval[] = [];
  const answer = ({ id }: Approval, given: Answer | boolean) =>
    link.client.call('approvals.answer', {
      conversation: turn.conversation,
      approval: id,
      ...(typeof given === 'boolean' ? { allow: given } : given),
    });
  const turn = { link, events, approvals, answer, conversation: '' };
  const result = link.client.call(
    'turns.run',
    { prompt: 'go', callerCwd: cli.machine.home, canApprove: true, ...input },
    {
      onUpdate({ conversation, events: batch }) {
        turn.conversation = conversation;
        events.push(...batch);
        for (const { approval } of batch.filter((event) => event.type === 'approval_requested')) {
          approvals.push(approval);
          const given = approve(approval);
          if (given !== undefined) void answer(approval, given);
        }
      },
    },
  );
  return Object.assign(turn, { result: result.finally(link.close) });
}
