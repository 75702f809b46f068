import type { approvalMethods } from '../../shared/methods/approvals.ts';
import { PierError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { Serial } from '../platform/async.ts';
import type { Handlers } from './connection.ts';

export function approvalHandlers(core: Core): Pick<Handlers, keyof typeof approvalMethods> {
  const { conversations, profiles, profileDesk } = core;
  // Each save starts from what the last one wrote, so that two answers at once both count.
  const saves = new Serial();
  const save = (name: string, rules: string[]): Promise<void> =>
    saves.run(() => profileDesk.edit({ name, allow: [...new Set([...profiles.get(name).allow, ...rules])] }));

  return {
    async 'approvals.answer'({ conversation: id, approval, ...answer }, { caller }): Promise<void> {
      const conversation = conversations.running.find((running) => running.id === id);
      if (!conversation) return;
      if (caller.kind !== 'window' && conversation.turn?.request.owner !== caller) {
        throw new PierError({
          code: 'forbidden',
          message: 'That approval belongs to another client.',
          hint: 'Answer it there.',
        });
      }
      const { approvals, profile } = conversation;
      const rules = answer.allow && answer.keep === 'profile' ? approvals.rulesToSave(approval, answer.offer) : [];
      if (rules.length > 0) await save(profile, rules);
      approvals.answer(approval, answer);
    },
  };
}
