import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readText } from '../home/files.ts';
import { makePrivateFolder } from '../home/home.ts';
import type { LaunchPlan } from './plan.ts';

/** Running processes of the profile re-read these files, so each is replaced whole, and only if it differs. */
export function writeAgentDir({ agentDir, files }: LaunchPlan): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(agentDir, name);
    if (readText(path) === text) continue;
    makePrivateFolder(dirname(path));
    writeFileAtomic.sync(path, text, { mode: 0o600, fsync: false });
  }
}
