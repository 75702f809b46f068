import type { trustMethods } from '../../shared/methods/trust.ts';
import { PierError } from '../../shared/problem.ts';
import type { Review } from '../../shared/trust.ts';
import type { Core } from '../core.ts';
import { pendingSubjects } from '../trust/reviews.ts';
import type { Handlers } from './connection.ts';

export function trustHandlers({ planner, trust }: Core): Pick<Handlers, keyof typeof trustMethods> {
  return {
    async 'trust.pending'({ again, ...scope }): Promise<Review[]> {
      const subjects = await pendingSubjects(trust, await planner.outside(scope), again);
      return Promise.all(subjects.map((subject) => trust.review(subject)));
    },

    async 'trust.decide'({ id, digest, decision, ...scope }): Promise<void> {
      const { own, project } = await planner.outside(scope);
      const subject = [...own, project].find((candidate) => candidate?.id === id);
      if (!subject)
        throw new PierError({ code: 'not_found', message: 'That would no longer run.', hint: 'Look again.' });
      await trust.decide(subject, decision, digest);
    },

    'trust.forget': ({ id }) => trust.forget(id),
  };
}
