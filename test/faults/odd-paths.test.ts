import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { erebineZip } from '../support/bundles.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { startRegistry } from '../support/registry.ts';

/** With a combining accent, and the signs that mean something in a URL. */
const ODD = 'Мой 作業 مجلد e\u0301 #1 100%';

const pier = useHeadlessPier((machine) => {
  machine.home = machine.folder(`home ${ODD}`, { '.ssh/id': 'PRIVATE', 'private.md': 'PRIVATE' });
  const data = join(machine.root, `data ${ODD}`);
  Object.assign(machine.env, { HOME: machine.home, USERPROFILE: machine.home, PIER_HOME: data });
});

const NOTE = `заметка ${ODD}.md`;

async function resultsOf(profile: string, ...calls) {
  pier.gateway.script = calling(...calls);
  const { text, error } = await pier.cli.run(profile, 'go');
  expect(error).toBeUndefined();
  return JSON.parse(text);
}

test('spaces and other scripts in every path: an install, an import, turns, a guard and the sandbox', {
  timeout: 240_000,
}, async () => {
  const { cli, machine, gateway } = pier;
  const cwd = machine.folder(`home ${ODD}/work ${ODD}`, { [NOTE]: 'a note' });
  await machine.run('git', 'init', cwd);
  const registry = await startRegistry(machine);
  onTestFinished(registry.close);
  await registry.publishPi('1.0.3');
  cpSync(join(machine.root, 'user', '.npmrc'), join(machine.home, '.npmrc'));
  await cli.json(['install', '1.0.3']);

  writeFileSync(join(cwd, `${ODD}.zip`), await erebineZip({ gatewayUrl: gateway.url, mcpUrl: `${gateway.url}/mcp` }));
  await cli.json(['import', `${ODD}.zip`, '--yes'], { cwd });
  const add = (name: string, ...flags: string[]) =>
    cli.json(['profile', 'add', name, '--model', 'erebine/quick', '--cwd', cwd, ...flags]);

  await add('pinned', '--pi', '1.0.3', '--permissions', 'edit');
  expect(await resultsOf('pinned', read(NOTE), write(`new ${ODD}`))).toEqual([
    'a note',
    expect.stringContaining('wrote'),
  ]);
  expect(existsSync(join(cwd, `new ${ODD}`))).toBe(true);
  const [{ id, cwd: listed }] = await cli.json(['list', 'conversations']);
  expect(listed).toBe(cwd);
  await expect.poll(() => existsSync(join(cli.home.changes, id, 'git'))).toBe(true);
  expect(await cli.json(['search', 'a note'])).toMatchObject([{ conversation: id }]);

  await add('guarded', '--guarded');
  const refusal = expect.not.stringContaining('PRIVATE');
  expect(await resultsOf('guarded', read(NOTE), read('~/private.md'))).toEqual(['a note', refusal]);

  if (!isLinux) return;
  await add('boxed', '--sandbox', '--permissions', 'auto');
  const results = await resultsOf(
    'boxed',
    bash(`cat '${NOTE}' | tee copy.md`),
    bash(`cat ~/.ssh/id '${cli.home.gatewayFile('erebine')}'; echo out > ~/private.md`),
    read('~/.ssh/id'),
  );
  expect(results).toEqual(['a note', expect.not.stringMatching(/PRIVATE|keychain:/), refusal]);
  expect([join(cwd, 'copy.md'), join(machine.home, 'private.md')].map((path) => readFileSync(path, 'utf8'))).toEqual([
    'a note',
    'PRIVATE',
  ]);
});
