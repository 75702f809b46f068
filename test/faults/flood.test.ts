import { constants, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { isRunning } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { startTurn } from '../support/turn.ts';

/** Each command writes for good, and so pi hears neither an abort, a closed stdin nor SIGTERM. */
const EXTENSION = `import { writeSync } from 'node:fs';
const request = (fields) => JSON.stringify({ type: 'extension_ui_request', id: String(Math.random()), ...fields }) + '\\n';
const FLOODS = {
  lines: () => [1, 'y\\n{\\n'.repeat(16000)],
  endless: () => [1, 'x'.repeat(64000)],
  stderr: () => [2, 'y\\n'.repeat(32000)],
  notices: () => [1, request({ method: 'notify', message: 'again' }).repeat(500)],
  statuses: () => [1, request({ method: 'setStatus', statusKey: String(Math.random()), statusText: 'x'.repeat(9000) })],
};
export default (pi) => pi.registerCommand('flood', {
  async handler(kind, ctx) {
    process.on('SIGTERM', () => {});
    writeSync(1, request({ method: 'notify', message: 'flooding ' + process.pid }));
    for (let rest = Buffer.alloc(0), fd; ; ) {
      if (rest.length === 0) { const [to, text] = FLOODS[kind](); fd = to; rest = Buffer.from(text); }
      try { rest = rest.subarray(writeSync(fd, rest)); } catch {}
    }
  },
});`;

const pier = useHeadlessPier();

describe.runIf(isLinux)('a pi that floods its output', () => {
  const peakMegabytes = (pid: number) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

  beforeAll(async () => {
    const { cli, gateway, machine } = pier;
    await cli.addProfile('loud', gateway.url);
    const extensions = [join(machine.folder('code', { 'flood.js': EXTENSION }), 'flood.js')];
    cli.editProfile('loud', { extensions, grace_seconds: 0.1 });
    await cli.trust('loud');
  });

  test.each([['lines', 'stderr'], ['endless'], ['notices', 'statuses']])(
    'with %s leaves Pier small and responsive, and is ended',
    async (...kinds) => {
      const { client, close } = await pier.cli.link();
      const { pid } = await client.read('status');
      const before = peakMegabytes(pid);
      const turns = await Promise.all(
        kinds.map((kind) => startTurn(pier.cli, { profile: 'loud', prompt: `/flood ${kind}` })),
      );
      const pis = await Promise.all(
        turns.map(({ events }) => until('the flood', () => events.find(({ text }) => text?.startsWith('flooding')))),
      ).then((notices) => notices.map(({ text }) => Number(text.split(' ')[1])));

      for (const { link } of turns) link.close();
      for (const { result } of turns) result.catch(() => {});
      const waits: number[] = [];
      await until('pi to be ended', async () => {
        const asked = performance.now();
        await client.read('status');
        waits.push(performance.now() - asked);
        return !pis.some(isRunning);
      });
      close();
      // The median, which a busy machine does not move.
      expect(waits.toSorted((a, b) => a - b)[waits.length >> 1]).toBeLessThan(200);
      expect(peakMegabytes(pid) - before).toBeLessThan(250);
    },
  );
});

test.runIf(isLinux)('the app’s own output does not grow without end', async () => {
  const { pid } = await pier.cli.json(['status']);
  const [, flags] = /flags:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/fdinfo/2`, 'utf8'));
  expect(Number.parseInt(flags, 8) & constants.O_APPEND).not.toBe(0);
  const path = join(pier.cli.home.logs, 'start.log');
  writeFileSync(path, 'noise\n'.repeat(200_000), { flag: 'a' });
  await expect.poll(() => statSync(path).size).toBeLessThan(100_000);
});
