import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist } from '../../build/paths.ts';

function sourcesOf(program: string) {
  const built = readFileSync(join(dist, program), 'utf8');
  const sources = Array.from(built.matchAll(/^\/\/(?:#region)? (\S+\.[cm]?[jt]s)$/gm), ([, path]) => path);
  expect(sources.some((path) => path.startsWith('electron/'))).toBe(true);
  return sources;
}

function librariesIn(program: string) {
  const libraries = sourcesOf(program).flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  return [...new Set(libraries)];
}

test('the companion, which every pi loads, holds no library', () => {
  expect(librariesIn('companion.js')).toEqual([]);
});

test('the `pier` command holds only its parser, and reads no other command to run a turn', () => {
  expect(librariesIn('pier.cjs')).toEqual(['commander']);
  expect(librariesIn('pier-commands.cjs')).toEqual([]);
  expect(sourcesOf('pier.cjs')).not.toContain('electron/cli/commands.ts');
});

test('the app reads no library before it opens a window, and not the MCP client to start', () => {
  expect(librariesIn('main.cjs')).toEqual([]);
  expect(librariesIn('main-start.cjs')).toContain('zod');
  expect(librariesIn('main-start.cjs')).not.toContain('@modelcontextprotocol/client');
});

test('the quick prompt’s page does not load zod', () => {
  const read = (path: string) => readFileSync(join(dist, 'renderer', path), 'utf8');
  const hasZod = (page: string) =>
    Array.from(read(page).matchAll(/"(\S+\.js)"/g)).some(([, script]) => read(script).includes('$ZodError'));
  expect([hasZod('quick.html'), hasZod('manager.html')]).toEqual([false, true]);
});
