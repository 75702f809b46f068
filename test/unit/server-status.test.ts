import { expect, test } from 'vitest';
import { readServerStatus } from '../../electron/mcp/server-status.ts';

const KEY = 'server-key-0123456789';

test('a key that lies across the cut of a crashed pi’s output is not shown in part', async () => {
  const crash = `process.stderr.write('${'-'.repeat(5000)}${KEY}${'.'.repeat(990)}')`;
  const launch = {
    profile: { mcp: { docs: {} } },
    plan: { version: '1.0.0', program: [process.execPath, '--eval', crash, '--'] },
  };
  const supervisor = { lend: () => ({ env: {}, end() {} }) };
  await expect(readServerStatus(supervisor, launch, () => [KEY], new AbortController().signal)).rejects.toMatchObject({
    problem: { code: 'crashed', details: `[redacted]${'.'.repeat(990)}` },
  });
});
