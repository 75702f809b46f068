import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import type { Resources } from '../platform/resources.ts';
import { createPageWindow } from './pages.ts';

/** Made when asked for and destroyed when closed, so that an idle Pier does not pay for it. */
export class ManagerWindow {
  readonly #resources: Resources;
  readonly #onOpening: () => void;
  #window: BrowserWindow | undefined;

  constructor(resources: Resources, onOpening: () => void) {
    this.#onOpening = onOpening;
    this.#resources = resources;
  }

  show(): void {
    void app.dock?.show();
    if (this.#window) {
      if (this.#window.isMinimized()) this.#window.restore();
      this.#window.show();
      return;
    }
    this.#onOpening();
    const window = createPageWindow(this.#resources, 'manager', {
      icon: join(this.#resources.icons, 'app.png'),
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
