import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { Machine } from '../support/machine.ts';

const IMPORTS = {
  'shared/barred-node.ts': 'node:fs',
  'shared/barred-electron.ts': 'electron',
  'shared/barred-main.ts': '../electron/core.ts',
  'renderer/ui/barred-node.ts': 'node:fs',
  'renderer/ui/barred-main.ts': '../../electron/core.ts',
  'electron/rpc/barred-electron.ts': 'electron',
  'electron/rpc/barred-shell.ts': '../shell/tray.ts',
  'electron/shell/barred-renderer.ts': '../../renderer/pier.ts',
  'electron/platform/barred-core.ts': '../home/home.ts',
  'electron/platform/barred-electron.ts': 'electron',
  'electron/platform/allowed.ts': '../../shared/problem.ts',
  'electron/shell/allowed.ts': 'electron',
  'renderer/ui/allowed.ts': '../../shared/problem.ts',
};

test('the linter refuses imports across the layers, and only those', async ({ onTestFinished }) => {
  const machine = new Machine();
  onTestFinished(() => machine.stop());
  const sources = Object.entries(IMPORTS).map(([file, source]) => [
    file,
    `import { thing } from '${source}';\n\nthing();\n`,
  ]);
  const cwd = machine.folder('project', Object.fromEntries(sources));
  copyFileSync(join(root, 'biome.json'), join(cwd, 'biome.json'));

  const biome = join(root, 'node_modules', '@biomejs', 'biome', 'bin', 'biome');
  const { stdout } = await execa(process.execPath, [biome, 'lint', '--vcs-enabled=false', '--reporter=github'], {
    cwd,
    reject: false,
  });
  const errors = stdout
    .replaceAll('\\', '/')
    .split('\n')
    .filter((line) => /^::error.*(noRestrictedImports|noNodejsModules)/.test(line));
  const files = Object.keys(IMPORTS);
  expect(files.filter((file) => errors.some((line) => line.includes(file)))).toEqual(
    files.filter((file) => file.includes('barred')),
  );
});
