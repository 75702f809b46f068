import { app, BrowserWindow, dialog, powerMonitor } from 'electron';
import { closeCore } from '../close-core.ts';
import type { Core } from '../core.ts';

async function userAgrees(turns: number): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Quit Pier?',
    message: turns === 1 ? 'A turn is still running.' : `${turns} turns are still running.`,
    detail: 'Quitting stops pi and its commands. The conversations are kept.',
    buttons: ['Keep Running', 'Stop and Quit'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

/** Makes every way of quitting stop pi first. Returns the one that asks no question. */
export function handleQuitting(core: Core, canAsk: boolean, beforeExit: () => void): () => void {
  let isQuitting = false;
  let isAsking = false;

  const quit = (): void => {
    if (isQuitting) return;
    isQuitting = true;
    void closeCore(core)
      .catch(core.log)
      .then(() => {
        core.log('Quit.');
        beforeExit();
        app.exit();
      });
  };

  app.on('before-quit', async (event) => {
    event.preventDefault();
    const turns = core.conversations.running.length;
    if (!canAsk || turns === 0) return quit();
    if (isAsking) return;
    isAsking = true;
    if (await userAgrees(turns)) quit();
    isAsking = false;
  });
  app.on('window-all-closed', () => {}); // Without a listener, Electron quits.
  // A logout or a `kill` cannot wait for an answer.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, quit);
  if (process.platform === 'darwin') powerMonitor.on('shutdown', quit);
  // Windows tells only a window, and would not wait for drafts to be saved. The quick prompt's is always there.
  BrowserWindow.getAllWindows()[0]?.on('query-session-end', (event) => {
    event.preventDefault();
    quit();
  });
  return quit;
}
