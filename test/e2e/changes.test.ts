import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { bash, calling, holding, write } from '../support/gateway.ts';
import { until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { startTurn } from '../support/turn.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier({
  async prepare(machine) {
    machine.folder('user', { '.gitconfig': '[user]\nname = T\nemail = t@example.com\n' });
    const bin = machine.folder('bin', {
      code: '#!/bin/sh\necho "$@" >> "$HOME/opened"\n',
      'code.cmd': '@>>"%HOME%\\opened" echo %~1\r\n',
    });
    chmodSync(join(bin, 'code'), 0o755);
    Object.assign(machine.env, { VISUAL: join(bin, 'code'), PATH: bin + delimiter + machine.env.PATH });
  },
});
const manager = useManager(pier);
const LINES = Array.from({ length: 20 }, (_, index) => `const line${index + 1} = ${index + 1};\n`).join('');

let cwd: string;
const git = (...args: string[]) => execFileSync('git', args, { cwd, env: pier.machine.env, encoding: 'utf8' }).trim();
const text = (path: string) => readFileSync(join(cwd, path), 'utf8');
const card = () => manager.page.getByRole('group', { name: 'Changed files' });

function opened(path: string) {
  const log = join(pier.machine.home, 'opened');
  return until('the editor', () => existsSync(log) && readFileSync(log, 'utf8').split(/\r?\n/).includes(path));
}

beforeAll(async () => {
  const files = { 'src/main.ts': LINES, '.gitignore': '.env\n', '.pi/APPEND_SYSTEM.md': 'Be brief.' };
  cwd = await pier.app.cli.addProfile('main', pier.gateway.url, { permissions: 'auto', files });
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'first');
  await pier.app.cli.trust('main', cwd);
});

test('a turn ends with its files, each with a diff, and is reverted around a later edit', async () => {
  pier.gateway.script = calling(
    bash(
      "sed -i.x 's/line2 = 2/line2 = 22/' src/main.ts; rm src/main.ts.x; head -c 1000000 /dev/zero | tr '\\0' x > wide",
    ),
    write('notes.md', 'left \u202E right\n'),
    write('.env'),
  );
  const { conversation } = await pier.app.cli.run('main', 'Change things');
  await manager.goTo({ section: 'conversations', id: conversation });
  await see(card()).toContainText(/Changed 4 files\+3 −1.*notes\.md.*src\/main\.ts.*wide.*\.env/);

  await manager.pressOn(/^src\/ ?main\.ts/);
  await see(card().locator('[data-line=removed]')).toHaveText('2−const line2 = 2;');
  await manager.click(/^notes\.md/);
  await see(card()).toContainText('left \\u{202e} right');
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click(/^wide/);
  await see(card().getByRole('button', { name: 'Show more' })).toBeVisible();
  expect((await card().textContent()).length).toBeLessThan(50_000);
  await manager.click(/^wide/);
  await manager.click('Open src/main.ts in editor');
  await opened(join(cwd, 'src/main.ts'));

  appendFileSync(join(cwd, 'src/main.ts'), '// mine\n');
  appendFileSync(join(cwd, 'notes.md'), 'mine\n');
  await manager.click('Revert this turn');
  await see(card().getByRole('alert')).toContainText(/Nothing was changed.*notes\.md/);
  writeFileSync(join(cwd, 'notes.md'), 'left \u202E right\n');
  await manager.click('Revert this turn');
  await see(card()).toContainText('Reverted 3 files');
  expect([text('src/main.ts'), git('status', '--porcelain')]).toEqual([`${LINES}// mine\n`, 'M src/main.ts']);

  await manager.page.reload();
  await manager.click('Undo revert');
  await see(card()).toContainText('Changed 4 files');
  expect(text('src/main.ts')).toMatch(/line2 = 22.*mine/s);
});

test('a busy folder offers a worktree, which shows its diff and asks before its work is lost', async () => {
  const { app, gateway } = pier;
  const { script, release } = holding();
  gateway.script = script;
  const asked = gateway.nextRequest();
  const busy = await startTurn(app.cli, { profile: 'main' });
  await asked;
  await app.startOn('main');
  await see(app.quick.getByText('Another turn is running in this folder')).toBeVisible();
  await app.quick.keyboard.press('ControlOrMeta+b');
  await see(app.quick.getByText('Uncommitted and ignored files stay behind')).toBeVisible();
  expect(await seriousFindings(app.quick)).toEqual([]);

  gateway.script = calling(bash('echo // done >> src/main.ts; git commit -qam second; echo draft > draft.txt'));
  await app.send('Work apart');
  await app.quick.getByRole('button', { name: 'Trust', exact: true }).click(); // Its .pi/ is at a new path.
  await see(app.quick.getByRole('group', { name: 'Changed files' })).toContainText('Changed 2 files');
  release();
  await busy.result;
  const [, worktree, ...others] = git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm);
  expect([others, existsSync(join(cwd, 'draft.txt'))]).toEqual([[], false]);
  const { client, close } = await app.cli.link();
  expect((await client.read('quick').finally(close)).folders).toEqual([{ path: cwd, profile: 'main' }]);

  await app.quick.keyboard.press('ControlOrMeta+,');
  await manager.click(/^Worktree pier\//);
  const dialog = manager.page.getByRole('dialog');
  await see(dialog.locator('[data-line=added]')).toHaveText([/draft/, /\/\/ done/]);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click('Open in editor');
  await opened(worktree);
  await manager.click('Remove…');
  await see(dialog).toContainText(/changes to 1 file will be lost.*stays, with 1 commit/);
  await manager.pressOn('Discard changes and remove');
  await see(manager.page.getByText('Worktree removed')).toBeVisible();
  expect([existsSync(worktree), git('log', '-1', '--format=%s', '--branches=pier/*')]).toEqual([false, 'second']);

  await manager.page.getByRole('textbox', { name: 'Prompt' }).fill('More');
  await manager.page.keyboard.press('Enter');
  await see(manager.page.getByRole('alert')).toContainText(`${worktree} does not exist`);
});

test('outside git, a turn lists the files that it wrote', async () => {
  const plain = pier.machine.folder('plain');
  pier.gateway.script = calling(write('a.txt'), write('./a.txt', 'again'));
  const { conversation } = await pier.app.cli.run('main', 'Write', '--cwd', plain);
  await manager.goTo({ section: 'conversations', id: conversation });
  await see(card()).toHaveText(/^Changed 1 file.*a\.txt$/);
  await card().getByRole('button', { name: 'in editor' }).click();
  await opened(join(plain, 'a.txt'));
});
