import { type BrowserWindow, screen } from 'electron';
import type { Resources } from '../platform/resources.ts';
import type { QuickPrompt } from '../quick/quick-prompt.ts';
import { createPageWindow } from './pages.ts';

const WIDTH = 720;
const EMPTY_HEIGHT = 98;
/** Where the top edge sits, as a share of the screen's height. The window grows downwards from there. */
const TOP = 0.18;
/** For the page to be drawn once it has loaded. A starting pi would take a core from it. */
const DRAWING_MS = 150;

export function createQuickWindow(resources: Resources): BrowserWindow {
  return createPageWindow(resources, 'quick', {
    width: WIDTH,
    height: EMPTY_HEIGHT,
    frame: false,
    resizable: false,
    minimizable: false,
    maximizable: false,
    fullscreenable: false,
    alwaysOnTop: true,
    skipTaskbar: true,
    // A panel takes the keyboard without activating Pier, and shows over full-screen apps.
    ...(process.platform === 'darwin' && { type: 'panel' }),
  });
}

/** Made at start-up and only ever hidden, so that the hotkey has nothing to wait for. */
export class QuickWindow {
  readonly window: BrowserWindow;
  /** Set while a dialog of its own has the focus. */
  staysOnBlur = false;
  readonly #quick: QuickPrompt;
  #isDrawn = false;

  constructor(window: BrowserWindow, quick: QuickPrompt) {
    this.#quick = quick;
    this.window = window;
    window.webContents.once('did-stop-loading', () =>
      setTimeout(() => {
        this.#isDrawn = true;
        this.prepare();
      }, DRAWING_MS),
    );
    this.window.on('blur', () => this.staysOnBlur || this.hide());
    this.window.on('close', (event) => {
      event.preventDefault();
      this.hide();
    });
  }

  /** Readies a spare for what the prompt would start. */
  prepare(): void {
    if (this.#isDrawn) this.#quick.prepare();
  }

  toggle(): void {
    if (this.window.isVisible()) return this.hide();
    this.#quick.beforeShow();
    this.show();
  }

  show(): void {
    if (!this.window.isVisible()) {
      const area = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
      const { width } = this.window.getBounds();
      this.window.setPosition(Math.round(area.x + (area.width - width) / 2), Math.round(area.y + area.height * TOP));
    }
    this.window.show();
    this.window.focus();
    setImmediate(() => this.prepare());
  }

  hide(): void {
    if (!this.window.isVisible()) return;
    this.window.hide();
    this.#quick.afterHide();
  }

  /** To the page's height. A zoomed page gets a larger window, around the same middle. */
  resize(height: number): void {
    const zoom = this.window.webContents.getZoomFactor();
    const before = this.window.getBounds();
    const width = Math.min(Math.round(WIDTH * zoom), screen.getDisplayMatching(before).workArea.width);
    const x = before.x + Math.trunc((before.width - width) / 2);
    this.window.setBounds({ x, width, height: Math.round(height * zoom) });
  }
}
