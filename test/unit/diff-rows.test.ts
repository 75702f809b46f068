import { expect, test } from 'vitest';
import { diffRows } from '../../renderer/ui/diff-rows.ts';

const brief = (patch: string) =>
  diffRows(patch, 1).rows.map(({ kind, before = '', after = '', text }) => `${kind} ${before}:${after} ${text}`);

test('numbers lines, and takes nothing within a hunk for a header', () => {
  expect(brief('--- a\n+++ a\n@@ -7,3 +8,3 @@\n--- x\n+++ y\n\n z\n\\ No newline at end of file\n')).toEqual([
    'hunk : @@ -7,3 +8,3 @@',
    'removed 7: -- x',
    'added :8 ++ y',
    'same 8:9 ',
    'same 9:10 z',
    'note : No newline at end of file',
  ]);
});

test('keeps carriage returns only where line endings are mixed', () => {
  expect(brief('@@ -1 +1 @@\n-a\r\n+b\r\n')).toEqual(['removed 1: a', 'added :1 b']);
  expect(brief('@@ -1 +1 @@\n-a\r\n+a\n')).toEqual(['removed 1: a\r', 'added :1 a']);
});

test('gives a huge line a page at a time, and loses none of it', () => {
  const line = 'x😀'.repeat(350_000);
  const patch = `@@ -0,0 +1 @@\n+${line}\n`;
  const textOf = (pages: number) => diffRows(patch, pages).rows.map(({ text }) => text);
  expect(diffRows(patch, 1).hasMore).toBe(true);
  expect(textOf(1).join('').length).toBeLessThan(30_000);
  expect(textOf(100).join('') === line && textOf(100).every((piece) => piece.isWellFormed())).toBe(true);
});
