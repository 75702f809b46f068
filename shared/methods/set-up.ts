import { z } from 'zod';
import { nameSchema } from '../name.ts';
import type { SignInStep, SignIns } from '../sign-in.ts';
import type { Adoption, UserPiReview } from '../user-pi.ts';
import { method, nothing } from './method.ts';

/** With no profile, it is about the sign-ins that profiles share. */
const keeper = z.object({ profile: nameSchema.optional() });
const signIn = keeper.extend({ provider: nameSchema });

export const setUpMethods = {
  'signIns.list': method<SignIns>()('windows', keeper),
  /** Runs pi's login flow, if the provider has one, and records the provider as a gateway. */
  'signIns.start': method<void, SignInStep>()('windows', signIn),
  'signIns.answer': method()('windows', z.object({ question: z.string(), answer: z.string() })),
  'signIns.end': method()('windows', signIn),

  /** The folder of the user's own pi, if it has one. Nothing in it is read. */
  'userPi.find': method<string | undefined>()('windows', nothing),
  'userPi.review': method<UserPiReview>()('windows', nothing),
  'userPi.adopt': method<Adoption>()('windows', z.object({ name: nameSchema, digest: z.string() })),
};
