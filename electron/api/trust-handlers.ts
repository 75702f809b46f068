import type { trustMethods } from '../../shared/methods/trust.ts';
import { PierError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { allowHeader, unagreedHeaders } from '../mcp/header-variables.ts';
import { pendingReviews } from '../trust/reviews.ts';
import type { Handlers } from './connection.ts';

export function trustHandlers({ planner, trust, profiles, secrets }: Core): Pick<Handlers, keyof typeof trustMethods> {
  return {
    'trust.pending': async ({ again, always, ...scope }) =>
      pendingReviews(trust, await planner.outside(scope), { again, always }),

    async 'trust.decide'({ id, digest, decision, ...scope }): Promise<void> {
      const { own, project } = await planner.outside(scope);
      const reviewable = [...own, project].find((candidate) => candidate?.id === id);
      if (!reviewable)
        throw new PierError({ code: 'not_found', message: 'That would no longer run.', hint: 'Look again.' });
      await trust.decide(reviewable, decision, digest);
    },

    'trust.forget': ({ id }) => trust.forget(id),

    'trust.unagreedHeaders': ({ profile }) => unagreedHeaders(secrets, profiles.get(profile)),
    async 'trust.allowHeader'({ profile, header }): Promise<void> {
      await allowHeader(secrets, profiles.get(profile), header).finally(() => profiles.changed.emit());
    },
  };
}
