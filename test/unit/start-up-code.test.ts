import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist } from '../../build/paths.ts';

function librariesIn(program: string) {
  const built = readFileSync(join(dist, program), 'utf8');
  const sources = Array.from(built.matchAll(/^\/\/(?:#region)? (\S+\.[cm]?[jt]s)$/gm), ([, path]) => path);
  expect(sources).toContain('shared/problem.ts');
  return [...new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []))];
}

test('the companion, which every pi loads, holds no library', () => {
  expect(librariesIn('companion.js')).toEqual([]);
});

test('the `pier` command holds only its parser', () => {
  expect(librariesIn('pier.cjs')).toEqual(['commander']);
});

test('the app does not read the MCP client to start', () => {
  expect(librariesIn('main.cjs')).not.toContain('@modelcontextprotocol/client');
});
