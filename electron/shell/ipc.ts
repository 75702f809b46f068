import { BrowserWindow, ipcMain, type WebContents } from 'electron';
import { IPC_CHANNEL } from '../../shared/wire.ts';
import { Connection, type Handlers } from '../api/connection.ts';
import type { Log } from '../home/log.ts';
import { PAGE_ORIGIN } from './pages.ts';

/** Serves the contract to Pier's own pages, with one connection for each load of a page. */
export function serveWindows(handlers: Handlers, log: Log): void {
  const connections = new WeakMap<WebContents, Connection>();

  const connect = (page: WebContents): Connection => {
    const isInView = (): boolean => !page.isDestroyed() && Boolean(BrowserWindow.fromWebContents(page)?.isFocused());
    const connection = new Connection(handlers, log, { kind: 'window', isInView }, (message) =>
      page.send(IPC_CHANNEL, message),
    );
    const close = (): void => {
      page.off('did-navigate', close).off('render-process-gone', close).off('destroyed', close);
      connections.delete(page);
      connection.close();
    };
    page.on('did-navigate', close).on('render-process-gone', close).on('destroyed', close);
    connections.set(page, connection);
    return connection;
  };

  ipcMain.on(IPC_CHANNEL, ({ sender, senderFrame }, message: unknown) => {
    if (senderFrame !== sender.mainFrame || senderFrame.origin !== PAGE_ORIGIN) return;
    (connections.get(sender) ?? connect(sender)).receive(message);
  });
}
