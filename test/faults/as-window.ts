import type { Page } from '@playwright/test';
import { PierError } from '../../shared/problem.ts';

let lastId = 0;

/** Calls a method as the page itself would. Its own calls count upward, so these count down. */
export async function callAsWindow(page: Page, method: string, input: object = {}) {
  const reply = await page.evaluate(
    (message) =>
      new Promise((resolve) => {
        window.pier.listen((reply) => reply.id === message.id && reply.kind !== 'update' && resolve(reply));
        window.pier.send(message);
      }),
    { id: --lastId, method, input },
  );
  if (reply.kind === 'problem') throw new PierError(reply.problem);
  return reply.value;
}
