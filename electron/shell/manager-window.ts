import { app, type BrowserWindow } from 'electron';
import type { Resources } from '../platform/resources.ts';
import { createPageWindow } from './pages.ts';

/** Made when asked for and destroyed when closed, so that an idle Pier does not pay for it. */
export class ManagerWindow {
  readonly #resources: Resources;
  #window: BrowserWindow | undefined;

  constructor(resources: Resources) {
    this.#resources = resources;
  }

  show(): void {
    void app.dock?.show();
    if (this.#window) {
      if (this.#window.isMinimized()) this.#window.restore();
      this.#window.show();
      return;
    }
    const window = createPageWindow(this.#resources, 'manager', {
      width: 1080,
      height: 720,
      minWidth: 820,
      minHeight: 520,
    });
    window.once('ready-to-show', () => window.show());
    window.once('closed', () => {
      this.#window = undefined;
      app.dock?.hide();
    });
    this.#window = window;
  }
}
