// Faults that real pi cannot be made to show, played by a stand-in.
import { expect, test } from 'vitest';
import { PiProcess } from '../../electron/rpc/pi-process.ts';
import { isLinux } from '../support/machine.ts';

function standIn(onCommand: string, records = []) {
  const script = `const say = (value) => console.log(JSON.stringify(value));
    const answer = ({ id, type }, data) => say({ id, type: 'response', command: type, success: true, data });
    const seen = [];
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const command = JSON.parse(line); seen.push(command); ${onCommand} });`;
  return new PiProcess({ file: process.execPath, args: ['-e', script], cwd: '.', env: {} }, (record) =>
    records.push(record),
  );
}

test('answers are matched by id, through stray output and a flood', async () => {
  const records = [];
  const pi = standIn(
    `if (seen.length < 2) return;
     console.log('a banner'); console.log('x'.repeat(70 * 1024 * 1024)); process.stdout.write('no line end');
     say({ type: 'agent_start' }); answer(seen[1], 'second'); answer(seen[0], 'first');`,
    records,
  );
  const answers = await Promise.all([pi.call({ type: 'get_state' }), pi.call({ type: 'get_tree' })]);
  await pi.stop();
  expect(answers.map(({ data }) => data)).toEqual(['first', 'second']);
  expect(records).toEqual([{ type: 'agent_start' }]);
});

test('an exit fails open and later calls, with the end of what pi said', async () => {
  const pi = standIn(
    `process.stderr.write('noise'.repeat(100000) + '\\x1b[31mout of luck\\x1b[0m', () => process.exit(3));`,
  );
  const { problem } = await pi.call({ type: 'get_state' }).catch((error) => error);
  expect(problem).toMatchObject({
    message: 'pi stopped unexpectedly (exit code 3).',
    details: expect.stringMatching(/noiseout of luck$/),
  });
  expect(problem.details.length).toBeLessThanOrEqual(2000);
  await expect(pi.call({ type: 'abort' })).rejects.toThrow('exit code 3');
});

test('a program that cannot be started is reported', async () => {
  const pi = new PiProcess({ file: process.execPath, args: [], cwd: 'no-such-folder', env: {} }, () => {});
  await expect(pi.call({ type: 'get_state' })).rejects.toThrow('ENOENT');
});

test.runIf(isLinux).each([
  ['a missing folder', { cwd: 'no-such-folder' }, 'ENOENT: no-such-folder'],
  ['a missing program', { file: '/no/such/program' }, 'ENOENT: /no/such/program'],
  ['a file that is no program', { file: import.meta.filename }, `EACCES: ${import.meta.filename}`],
])('a start that fails for %s names it', async (_, fault, cause) => {
  const pi = new PiProcess({ file: process.execPath, args: [], cwd: '.', env: {}, ...fault }, () => {});
  await expect(pi.call({ type: 'get_state' })).rejects.toThrow(cause);
});

test.runIf(isLinux)('a stop goes from closing stdin to SIGTERM to SIGKILL', async () => {
  const pi = standIn(
    `setInterval(() => {}, 1000); process.stdin.on('end', () => console.error('end'));
     process.on('SIGTERM', () => console.error('term')); answer(command);`,
  );
  await pi.call({ type: 'get_state' });
  await pi.stop();
  expect(await pi.ended).toMatchObject({ message: expect.stringContaining('SIGKILL'), details: 'end\nterm' });
});
