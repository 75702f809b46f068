import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeFailure } from '../../electron/diagnostics/faults.ts';
import { Home } from '../../electron/home/home.ts';
import { openLog, readLogTail } from '../../electron/home/log.ts';
import { scrub } from '../../electron/secrets/scrub.ts';

test('the log keeps two files of a megabyte, and its tail spans them', async ({ onTestFinished }) => {
  const home = new Home(mkdtempSync(join(tmpdir(), 'pier-log-')));
  onTestFinished(() => rmSync(home.path, { recursive: true }));
  const log = openLog(home, (text) => text);
  for (let count = 1; count <= 800; count++) log(`${count} ${'x'.repeat(100_000)}`);

  expect(readdirSync(home.logs)).toEqual(['pier.log', 'pier.log.1']);
  for (const name of readdirSync(home.logs)) expect(statSync(join(home.logs, name)).size).toBeLessThan(1_060_000);
  const counts = (await readLogTail(home, 50)).map((entry) => Number(entry.split(' ')[2]));
  expect(counts).toEqual(Array.from({ length: 50 }, (_, index) => 751 + index));
});

test.each([
  ['with known/key, or known%2Fkey', 'with #, or #'],
  ['pier-lease-0123abcd ended', '# ended'],
  ['via http://me:p@ss/w0rd@proxy:8080.', 'via http://#@proxy:8080.'],
  ['via me:hunter2@proxy:8080', 'via #@proxy:8080'],
  ['https://token@host/repo.git', 'https://#@host/repo.git'],
  ['(https://host/a.zip?s=abc&page=2&bare#code=abc).', '(https://host/a.zip?s=#&page=2&##code=#).'],
  ['https://host/mcp/s/Zm9vYmFyZm9vYmFyZm9vYmFy/mcp', 'https://host/mcp/s/#/mcp'],
  ['sent Bearer abcdefgh', 'sent Bearer #'],
  ['tool --password hunter2 sk-abcdefghijklmnop', 'tool --password # #'],
])('a secret is masked in %s', (text, masked) => {
  expect(scrub(text, ['known/key']).replaceAll('[redacted]', '#')).toBe(masked);
});

test.each([
  'http://localhost:4873/@scope/package',
  'https://host/v1/chat/completions',
  'at run (file:///app/node_modules/@earendil-works/pi/cli.js:1:2)',
  'npm:@scope/package@1.2.3 and npm:package@1.2.3',
])('%s stays readable', (text) => expect(scrub(text, [])).toBe(text));

test('of pi’s last words, only the names of errors and the stack are kept', () => {
  const details =
    '{"text":"EVERYTHING I said"}\nTypeError: my ENOSPC words\n    at run (/pi/cli.js:1:2)\n    at noon I said';
  expect(describeFailure('A turn', { code: 'crashed', message: 'pi stopped.', hint: '', details })).toBe(
    'A turn failed (crashed): pi stopped. [TypeError, ENOSPC]\n    at run (/pi/cli.js:1:2)',
  );
});
