import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist } from '../../build/paths.ts';

test('the built companion, which every pi loads, holds no library', () => {
  const built = readFileSync(join(dist, 'companion.js'), 'utf8');
  const sources = Array.from(built.matchAll(/^\/\/(?:#region)? (\S+\.[cm]?[jt]s)$/gm), ([, path]) => path);
  expect(sources).toContain('electron/companion/gate.ts');
  expect(sources.filter((path) => path?.includes('node_modules'))).toEqual([]);
});
