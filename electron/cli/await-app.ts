import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Client } from '../../shared/client.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { diskTrouble } from '../home/disk.ts';
import type { Home } from '../home/home.ts';
import { startLog } from '../home/start-log.ts';
import { startApp, withheldFromApp } from './start-app.ts';

const START_TIMEOUT_MS = 60_000;

export async function startAndReach(home: Home, reach: () => Promise<Client | undefined>): Promise<Client> {
  let deadline: number | undefined;
  let failure: string | undefined;
  let isStarting = false;
  for (;;) {
    const client = await reach();
    if (client && isStarting) await client.call('app.adoptVariables', { variables: withheldFromApp() });
    if (client) return client;
    if (failure || (deadline && Date.now() > deadline)) {
      const trouble = diskTrouble(home.path); // Then the app could not write down why, either.
      if (trouble) throw new PierError(trouble);
      throw new PierError({
        code: 'crashed',
        message: `Pier did not start (${failure ?? 'it took over a minute'}).`,
        hint: `Its output is in ${startLog(home)}.`,
        details: readFileSync(startLog(home), 'utf8').slice(-1000).trim(),
      });
    }
    if (!isStarting) {
      isStarting = true;
      startApp(home)
        .on('error', (error) => {
          failure = messageOf(error);
        })
        .on('exit', (code, signal) => {
          // A clean exit means that another Pier holds the lock. It is either about to answer or about to quit.
          if (code === 0) void setTimeout(1000).then(() => (isStarting = false));
          else failure = signal ?? `exit code ${code}`;
        });
      deadline ??= Date.now() + START_TIMEOUT_MS; // Only now, since Electron may have had to be fetched.
    }
    await setTimeout(15);
  }
}
