import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';

/**
 * pi locks its files at each start, with a folder that a kill leaves behind. The next pi would then wait half a
 * minute for its sign-ins, and start without its settings. Call only while no pi can be refreshing a sign-in.
 */
export function clearStaleLocks(home: Home, agentDir: string): void {
  const own = listFolder(agentDir).filter((name) => name.endsWith('.json.lock'));
  for (const lock of [`${home.logins}.lock`, ...own.map((name) => join(agentDir, name))])
    rmSync(lock, { recursive: true, force: true });
}
