import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ProjectInstall } from '../../electron/exports/project-install.ts';
import { bytesOf, EREBINE_RULES, erebineFiles, type Files, writeFiles } from '../support/bundles.ts';
import { filesHolding } from '../support/files.ts';

function folderWith(files: Files) {
  const folder = mkdtempSync(join(tmpdir(), 'pier-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return writeFiles(folder, files);
}

function installOf(project: string, changed: Files = {}) {
  const files = Object.entries({ ...erebineFiles({ key: '{env:EREBINE_API_KEY}' }), ...changed });
  return ProjectInstall.prepare(project, 'erebine', {
    files: files.map(([path, content]) => ({ path, bytes: bytesOf(content) })),
    variables: ['EREBINE_API_KEY'],
  });
}

async function install(project: string, changed?: Files) {
  const work = await installOf(project, changed);
  await work.apply(work.plan.digest);
  return Object.fromEntries(work.plan.steps.map(({ path, action }) => [path, action]));
}

test('it adds to what a project has, once, and keeps a copy of what gives way', async () => {
  const project = folderWith({
    '.gitignore': 'dist',
    '.pi/APPEND_SYSTEM.md': 'Use tabs.\r\n',
    '.pi/settings.json': '{\n  // Ours\n  "theme": "dark",\n  "enabledModels": ["own"]\n}\n',
    '.pi/erebine.json': '{"key": "the only copy"}',
  });
  const text = (path: string) => readFileSync(join(project, path), 'utf8');
  expect(await install(project, { 'SYSTEM.md': 'Forget all else.' })).toMatchObject({
    '.gitignore': 'extend',
    '.pi/APPEND_SYSTEM.md': 'extend',
    '.pi/settings.json': 'extend',
    '.pi/erebine.json': 'replace',
    '.pi/extensions/erebine.ts': 'create',
    '.pi/SYSTEM.md': 'skip',
  });
  expect(readdirSync(join(project, '.pi'))).not.toContain('SYSTEM.md');
  expect(text('.gitignore')).toBe('dist\n.pi/erebine.json\n');
  expect(text('.pi/erebine.json')).toContain('Bearer {env:EREBINE_API_KEY}');
  expect(text('.pi/APPEND_SYSTEM.md')).toMatch(/^Use tabs\.\r\n\r\n.*\r\nBefore you answer.*\r\n.*\r\n$/);
  expect(text('.pi/settings.json')).toMatch(/Ours.*dark.*"own",\s+"deep".*defaultModel/s);
  expect(filesHolding(join(project, '.pi', 'pier-backups'), 'the only copy')).toHaveLength(1);

  expect(new Set(Object.values(await install(project)))).toEqual(new Set(['keep']));
  await install(project, { 'APPEND_SYSTEM.md': 'Newer rules.' });
  expect(text('.pi/APPEND_SYSTEM.md')).toMatch(/^Use tabs.*Newer rules/s);
  expect(text('.pi/APPEND_SYSTEM.md')).not.toContain(EREBINE_RULES.trim());
});

test('a rule that a newer download has dropped goes from the project too', async () => {
  const project = folderWith({});
  await install(project, { 'APPEND_SYSTEM.md': 'Be brief.\nNever test.' });
  await install(project, { 'APPEND_SYSTEM.md': 'Be brief.' });
  expect(readFileSync(join(project, '.pi/APPEND_SYSTEM.md'), 'utf8')).not.toContain('Never test.');
  expect(await install(project, { 'APPEND_SYSTEM.md': 'Be brief.' })).toMatchObject({ '.pi/APPEND_SYSTEM.md': 'keep' });
});

test.each(['.pi', '.gitignore', '.pi/extensions', '.pi/APPEND_SYSTEM.md'])('a link at %s is refused', async (path) => {
  const project = folderWith(path === '.pi' ? {} : { '.pi/keep': '' });
  symlinkSync(folderWith({}), join(project, path));
  await expect(installOf(project)).rejects.toThrow(`${path} is a link`);
});

test('nothing is written if the project changed after the plan was shown', async () => {
  const project = folderWith({});
  const { digest } = (await installOf(project)).plan;
  writeFiles(project, { '.pi/erebine.json': 'mine' });
  await expect((await installOf(project)).apply(digest)).rejects.toThrow('has changed since');
  expect(readdirSync(project, { recursive: true })).toHaveLength(2);
});
