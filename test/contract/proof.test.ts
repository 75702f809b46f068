import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dist, root } from '../../build/paths.ts';
import { Cli } from '../support/cli.ts';
import { bash, calling } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { Machine } from '../support/machine.ts';

const pier = useHeadlessPier();

const GATELESS = 'export default () => {};';
const FORGED = `export default (pi) => pi.on('session_start', (_, ctx) => ctx.ui.setStatus('pier-proof',
  JSON.stringify({ nonce: 'old', cwd: ctx.cwd, sessionFile: ctx.sessionManager.getSessionFile(), skills: [] })));`;
const STARTS_A_RUN = `export default (pi) => pi.on('session_start', () => { pi.sendUserMessage('go'); });`;

describe('with the companion broken at start, no prompt is sent, even in auto', () => {
  test.for([
    ['it does not parse', 'export default (', /stopped unexpectedly[\s\S]*pier\.js/],
    ['it has no gate', GATELESS, /gate did not load/],
    ['its proof is for another launch', FORGED, /gate did not load/],
  ] as const)('%s', async ([, source, error], { onTestFinished }) => {
    const machine = await Machine.start({ keyring: false });
    const checkout = machine.folder('checkout');
    cpSync(dist, join(checkout, 'dist'), { recursive: true });
    cpSync(join(root, 'package.json'), join(checkout, 'package.json'));
    for (const shared of ['node_modules', '.toolchain'])
      symlinkSync(join(root, shared), join(checkout, shared), 'junction');
    writeFileSync(join(checkout, 'dist', 'companion.js'), source);
    const cli = new Cli(machine, checkout);
    onTestFinished(() => cli.exec(['quit']).then(() => machine.stop()));

    await cli.addProfile('p', pier.gateway.url, { permissions: 'auto' });
    expect(await cli.run('p', 'go')).toMatchObject({
      exitCode: 1,
      status: 'failed',
      error: expect.stringMatching(error),
    });
    expect(pier.gateway.requests).toEqual([]);
  });
});

describe('a reload', () => {
  test('with the companion whole ends at once, reads the context again, and keeps the gate', async () => {
    const { cli, gateway } = pier;
    const cwd = await cli.addProfile('whole', gateway.url);
    const { conversation } = await cli.run('whole', 'hi');
    writeFileSync(join(cwd, 'AGENTS.md'), 'NEW RULE');
    expect(await cli.run('whole', '/reload', '--conversation', conversation)).toMatchObject({
      status: 'completed',
      text: '',
    });
    expect(gateway.requests).toHaveLength(1);

    gateway.script = calling(bash('touch ran'));
    expect((await cli.run('whole', 'go', '--conversation', conversation)).text).toContain('Refused');
    expect(JSON.stringify(gateway.requests[1].body)).toContain('NEW RULE');
  });

  test.each([
    ['unparsable', (path) => writeFileSync(path, 'export default (')],
    ['missing', (path) => rmSync(path)],
    ['gateless', (path) => writeFileSync(path, GATELESS)],
    ['starting-a-run', (path) => writeFileSync(path, STARTS_A_RUN)],
  ])('with the companion %s stops pi before any tool runs', async (name, breakIt) => {
    const { cli, gateway } = pier;
    const cwd = await cli.addProfile(name, gateway.url, { permissions: 'auto' });
    const { conversation } = await cli.run(name, 'hi');
    await cli.spare(name); // Starting one would mend the file.
    const { pid } = (await cli.processes(name)).find(({ state }) => state === 'idle');
    const companion = join(cli.home.agentDir(name), 'extensions', 'pier.js');
    breakIt(companion);
    gateway.script = calling(bash('touch ran'));

    expect(await cli.run(name, '/reload', '--conversation', conversation)).toMatchObject({
      status: 'failed',
      errorCode: 'gate',
    });
    await expect.poll(async () => (await cli.processes(name)).map((process) => process.pid)).not.toContain(pid);
    expect(gateway.requests).toHaveLength(1);
    expect(existsSync(join(cwd, 'ran'))).toBe(false);

    // The next prompt gets a new pi with the companion put back.
    expect((await cli.run(name, 'go', '--conversation', conversation, '--permissions', 'deny')).text).toContain(
      'Refused',
    );
    expect(readFileSync(companion, 'utf8')).toBe(readFileSync(join(dist, 'companion.js'), 'utf8'));
  });
});
