import { homedir } from 'node:os';
import { dirname } from 'node:path';
import {
  app,
  BrowserWindow,
  clipboard,
  dialog,
  Menu,
  nativeTheme,
  type OpenDialogOptions,
  shell,
  type Tray,
} from 'electron';
import { identity } from '../../shared/identity.ts';
import { importPlace } from '../../shared/import-offer.ts';
import { isSafeLink } from '../../shared/links.ts';
import type { Place } from '../../shared/place.ts';
import { describeProblem, PierError, type Problem, problemOf } from '../../shared/problem.ts';
import type { Desktop } from '../api/desktop.ts';
import type { Core } from '../core.ts';
import { placeCommand } from '../launchers/path-command.ts';
import { coalesced } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { Hotkey } from './hotkey.ts';
import { LoginItem } from './login-item.ts';
import { ManagerWindow } from './manager-window.ts';
import { notify, notifyOfTurns } from './notifications.ts';
import { answerPermissions, pageColour } from './pages.ts';
import { QuickWindow } from './quick-window.ts';
import { notifyOfSchedules } from './schedule-menu.ts';
import { createTray } from './tray.ts';
import { followZoom } from './zoom.ts';

/** The tray, the windows and the hotkey, on a machine with a display. */
export class ElectronDesktop implements Desktop {
  readonly changed = new Signal();
  /** Held, because a tray that is collected disappears. */
  readonly tray: Tray;
  place: Place = { section: 'conversations' };

  readonly #quickWindow: QuickWindow;
  readonly #managerWindow: ManagerWindow;
  readonly #loginItem: LoginItem;
  readonly #hotkey = new Hotkey(() => this.toggleQuick());
  /** Since Electron 43, a dialog that is given no folder always opens in Downloads. */
  #browsed = homedir();

  constructor(core: Core, quickWindow: BrowserWindow) {
    const { resources } = core;
    // On macOS, copy, paste and Cmd+W work only through menu items.
    if (process.platform === 'darwin') {
      const roles = ['appMenu', 'fileMenu', 'editMenu', 'windowMenu'] as const;
      Menu.setApplicationMenu(Menu.buildFromTemplate(roles.map((role) => ({ role }))));
    }
    app.dock?.hide();
    // Windows shows a notification only under the id that the installer gave to Pier's shortcut.
    if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? identity.id : process.execPath);
    answerPermissions(() => core.settings.read().value.voice.isOn);
    const followSettings = (): void => {
      const { hotkey, theme } = core.settings.read().value;
      this.#hotkey.follow(hotkey);
      if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
      quickWindow.setBackgroundColor(pageColour());
    };
    core.settings.changed.subscribe(followSettings);
    followSettings();
    followZoom(core.settings);
    this.#quickWindow = new QuickWindow(quickWindow, core.quick);
    // The list of conversations is read while the page loads.
    this.#managerWindow = new ManagerWindow(resources, () => void core.conversations.list());
    this.#loginItem = new LoginItem(core.home, resources.root);

    const openQuick = (conversation?: string): void => {
      if (conversation) core.quick.open(conversation);
      else core.quick.beforeShow();
      this.showQuick();
    };
    this.tray = createTray(core, resources.icons, {
      openQuick,
      openManager: (place) => this.openManager(place),
      openImport: () => this.openManager(importPlace()),
      openLink: (url) => this.openLink(url),
      placeCommand: () => void this.#placeCommand(core),
      hotkeyProblem: () => this.problem,
    });
    notifyOfTurns(core.conversations, openQuick);
    notifyOfSchedules(core.schedules, (place) => this.openManager(place));
    if (this.problem)
      notify('Pier has no hotkey', describeProblem(this.problem), () => this.openManager({ section: 'settings' }));

    app.on('browser-window-focus', () => {
      for (const conversation of core.conversations.open) conversation.noticeViewers();
      // The user may be coming back from editing a file by hand.
      for (const store of [core.gateways, core.profiles, core.settings]) store.changed.emit();
    });
    core.profiles.changed.subscribe(coalesced(() => this.#quickWindow.prepare()));
  }

  get problem(): Problem | undefined {
    return this.#hotkey.problem;
  }

  get startsAtLogin(): boolean {
    return this.#loginItem.isOn;
  }

  async setStartsAtLogin(isOn: boolean): Promise<void> {
    await this.#loginItem.set(isOn);
    this.changed.emit();
  }

  toggleQuick(): void {
    this.#quickWindow.toggle();
  }

  showQuick(): void {
    this.#quickWindow.show();
  }

  hideQuick(): void {
    this.#quickWindow.hide();
  }

  resizeQuick(height: number): void {
    this.#quickWindow.resize(height);
  }

  openManager(place: Place = this.place): void {
    this.place = place;
    this.changed.emit();
    this.#managerWindow.show();
  }

  bindHotkey(hotkey: string): void {
    this.#hotkey.bind(hotkey);
  }

  chooseFolder(): Promise<string | undefined> {
    return this.#choose(['openDirectory', 'createDirectory']);
  }

  chooseFile(): Promise<string | undefined> {
    return this.#choose(['openFile', 'showHiddenFiles']);
  }

  async chooseSavePath(name: string): Promise<string | undefined> {
    return (await dialog.showSaveDialog({ defaultPath: name })).filePath || undefined;
  }

  revealFolder(path: string): void {
    shell.showItemInFolder(path);
  }

  openLink(url: string): void {
    if (!isSafeLink(url) || !/^http/i.test(url)) {
      throw new PierError({
        code: 'invalid',
        message: 'That link is not a web address, so it was not opened.',
        hint: 'Pier opens only http and https links.',
      });
    }
    void shell.openExternal(url);
  }

  copy(text: string): void {
    void clipboard.writeText(text);
  }

  async #placeCommand(core: Core): Promise<void> {
    const openSettings = (): void => this.openManager({ section: 'settings' });
    try {
      const { path, remaining } = await placeCommand(core);
      notify(remaining ? `Wrote ${path}` : 'pier is on the PATH', remaining ?? path, openSettings);
    } catch (error) {
      notify('pier was not put on the PATH', describeProblem(problemOf(error)), openSettings);
    }
  }

  async #choose(properties: OpenDialogOptions['properties']): Promise<string | undefined> {
    const parent = BrowserWindow.getFocusedWindow() ?? this.#quickWindow.window;
    this.#quickWindow.staysOnBlur = true;
    try {
      const [path] = (await dialog.showOpenDialog(parent, { properties, defaultPath: this.#browsed })).filePaths;
      if (path) this.#browsed = dirname(path);
      return path;
    } finally {
      this.#quickWindow.staysOnBlur = false;
    }
  }
}
