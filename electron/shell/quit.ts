import { app, BrowserWindow, dialog, powerMonitor } from 'electron';
import type { App } from '../api/handlers.ts';
import { closeCore } from '../close-core.ts';
import type { Core } from '../core.ts';
import { describeUnsaved } from '../unsaved.ts';

type Quitting = Pick<App, 'quit' | 'quitUnlessUnsaved'>;

async function userAgrees(turns: number, unsaved: string | undefined): Promise<boolean> {
  const running = turns === 1 ? 'A turn is still running.' : `${turns} turns are still running.`;
  const stopping = turns > 0 && 'Quitting stops pi and its commands. The conversations are kept.';
  const { response } = await dialog.showMessageBox({
    type: unsaved ? 'warning' : 'question',
    title: 'Quit Pier?',
    message: turns > 0 ? running : 'Not everything is saved.',
    detail: [stopping, unsaved].filter(Boolean).join('\n\n'),
    buttons: ['Keep Running', turns > 0 ? 'Stop and Quit' : 'Quit Anyway'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

/** Makes every way of quitting stop pi first. */
export function handleQuitting(core: Core, canAsk: boolean, beforeExit: () => void): Quitting {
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

  const askAndQuit = async (turns: number): Promise<void> => {
    const unsaved = describeUnsaved(core);
    if (!canAsk || isQuitting || (turns === 0 && !unsaved)) return quit();
    if (isAsking) return;
    isAsking = true;
    if (await userAgrees(turns, unsaved)) quit();
    isAsking = false;
  };

  app.on('before-quit', (event) => {
    event.preventDefault();
    void askAndQuit(core.conversations.running.length);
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
  return { quit, quitUnlessUnsaved: () => void askAndQuit(0) };
}
