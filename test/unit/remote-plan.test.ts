import { expect, test, vi } from 'vitest';
import { withHttpTools } from '../../electron/http-tools/plan.ts';
import { OFFER_VARIABLE } from '../../electron/http-tools/protocol.ts';
import type { LaunchPlan } from '../../electron/launch/plan.ts';
import { profileSchema } from '../../electron/profiles/profile-file.ts';
import { STAND_INS } from '../../electron/remote/protocol.ts';

vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32);

test('from Windows, a host’s pi is told of its tools by a path that the relay can fill in', () => {
  const profile = { name: 'far', ...profileSchema.parse({ receipt_tools: ['send'] }) };
  const { env, files } = withHttpTools({ agentDir: STAND_INS.agentDir } as LaunchPlan, profile);
  expect(env[OFFER_VARIABLE]).toBe(`${STAND_INS.agentDir}/${Object.keys(files)[0]}`);
});
