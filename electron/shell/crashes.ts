import { app } from 'electron';
import type { Log } from '../home/log.ts';

/** Chromium starts its processes again, and Pier its pages, so nothing else would show that one was lost. */
export function logCrashes(log: Log): void {
  const logEnd = (what: string, { reason, exitCode }: { reason: string; exitCode: number }): void => {
    if (reason !== 'clean-exit') log(`${what} ended: ${reason}, code ${exitCode}.`);
  };
  app.on('render-process-gone', (_event, _page, details) => logEnd('A window’s process', details));
  app.on('child-process-gone', (_event, details) =>
    logEnd(`Chromium’s ${details.name ?? details.type} process`, details),
  );
}
