import { app, BrowserWindow, type WebContents } from 'electron';
import type { SettingsFile } from '../home/preferences.ts';

/** Holds every page at the zoom of the settings. Must run before the first page has loaded. */
export function followZoom(settings: SettingsFile): void {
  const apply = (page: WebContents): void => {
    const { zoom } = settings.read().value;
    if (Math.round(page.getZoomFactor() * 100) !== zoom) page.setZoomFactor(zoom / 100);
  };
  const follow = ({ webContents }: BrowserWindow): unknown => webContents.on('did-navigate', () => apply(webContents));
  for (const window of BrowserWindow.getAllWindows()) follow(window);
  app.on('browser-window-created', (_event, window) => follow(window));
  settings.changed.subscribe(() => {
    for (const { webContents } of BrowserWindow.getAllWindows()) apply(webContents);
  });
}
