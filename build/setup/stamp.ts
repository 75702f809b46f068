import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

/** Does the work unless the stamp shows that it has been completed for the same inputs. */
export async function whenChanged(stamp: string, inputs: string, work: () => void | Promise<void>): Promise<void> {
  const digest = createHash('sha256').update(inputs).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await work();
  writeFileSync(stamp, digest);
}
