import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { echo, holding } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { childrenOf, signalAll } from '../support/processes.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();

/** Longer than Node keeps an idle connection, so a spare wakes to find its own one closed. */
const SLEEP_MS = 7000;

test.runIf(isLinux)(
  'after sleep, turns carry on or end cleanly, the spare works, and a schedule catches up once',
  { timeout: 240_000 },
  async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('p', gateway.url);
    const link = await cli.link();
    const runs = () => link.client.call('schedules.runs', { profile: 'p' });
    const [held, lost] = [holding(), Promise.withResolvers<never>()];
    let isConnected = true;
    async function* dropped() {
      yield 'Going. ';
      await lost.promise;
    }
    gateway.script = (request) => {
      if (request.prompt === 'held') return held.script(request);
      if (request.prompt === 'dropped' && isConnected) return { text: dropped() };
      return request.prompt === 'endless' ? holding().script(request) : echo(request);
    };
    const streaming = async (prompt: string, input = {}) => {
      const turn = await startTurn(cli, { profile: 'p', prompt, ...input });
      await until('its first word', () => turn.events.some(({ type }) => type === 'text' || type === 'settled'));
      return turn;
    };
    const turns = [await streaming('held'), await streaming('dropped')];
    await cli.spare('p');
    turns.push(await streaming('endless', { timeout: 6 }));
    const spare = await cli.spare('p');
    const { pid } = await link.client.read('status');
    const all = [pid, ...childrenOf(pid, true)];
    const addedAt = Date.now();
    await link.client.call('schedules.add', { profile: 'p', prompt: 'tick', every_seconds: 1 });

    signalAll(all, 'SIGSTOP');
    try {
      held.release();
      isConnected = false;
      lost.reject(new Error('The network went.'));
      await setTimeout(SLEEP_MS);
    } finally {
      signalAll(all, 'SIGCONT');
    }

    await until('the schedule’s run', async () => (await runs()).some(({ status }) => status === 'completed'));
    const count = (await runs()).length;
    const secondsAwake = (Date.now() - addedAt - SLEEP_MS) / 1000;
    expect(count, 'the missed times make one run').toBeLessThanOrEqual(secondsAwake + 2);
    await link.client.call('schedules.remove', { profile: 'p' });

    expect(await Promise.all(turns.map(({ result }) => result))).toMatchObject([
      { status: 'completed', text: 'First part. Second part.' },
      { status: 'completed', text: 'You said: dropped' },
      { status: 'timed_out' },
    ]);
    expect(await cli.run('p', 'awake')).toMatchObject({ text: 'You said: awake' });
    expect(await cli.processes('p')).toContainEqual({ ...spare, state: 'idle' });
    link.close();
  },
);
