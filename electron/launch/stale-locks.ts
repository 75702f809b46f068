import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../home/home.ts';

/**
 * pi locks these files at each start, with a folder that a kill leaves behind. The next pi would then wait half a
 * minute for its sign-ins, and start without its settings. Call only while no pi can be refreshing a sign-in.
 */
export function clearStaleLocks(home: Home, agentDir: string): void {
  for (const file of [home.logins, join(agentDir, 'auth.json'), join(agentDir, 'settings.json')])
    rmSync(`${file}.lock`, { recursive: true, force: true });
}
