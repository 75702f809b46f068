import { expect, test } from 'vitest';
import { explainModelError } from '../../electron/rpc/model-errors.ts';

test.each(['Run /login to sign in again.', 'Please sign in again.'])('“%s” is a sign-in that has ended', (advice) => {
  expect(explainModelError(`Your plan’s sign-in is no longer valid. ${advice}`, 'plan/m1')).toMatchObject({
    code: 'key',
    message: 'The sign-in to “plan” has ended.',
  });
});
