import type { approvalMethods } from '../../shared/methods/approvals.ts';
import { PierError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function approvalHandlers({ conversations }: Core): Pick<Handlers, keyof typeof approvalMethods> {
  return {
    async 'approvals.answer'({ conversation: id, approval, allow }, { caller }): Promise<void> {
      const conversation = conversations.running.find((running) => running.id === id);
      if (conversation && caller.kind !== 'window' && conversation.turn?.request.owner !== caller) {
        throw new PierError({
          code: 'forbidden',
          message: 'That approval belongs to another client.',
          hint: 'Answer it there.',
        });
      }
      conversation?.approvals.answer(approval, allow);
    },
  };
}
