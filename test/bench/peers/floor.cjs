// The least that an Electron tray app for pi can be: a tray, a hotkey, one hidden window and one idle pi.
const { spawn } = require('node:child_process');
const { app, BrowserWindow, globalShortcut, session, Tray } = require('electron');

const { icon, pi } = JSON.parse(process.env.FLOOR);

app.whenReady().then(() => {
  session.defaultSession.setSpellCheckerLanguages([]); // Or it would download a dictionary.
  globalShortcut.register('Control+Alt+Space', () => (window.isVisible() ? window.hide() : window.show()));
  const window = new BrowserWindow({ show: false, width: 720, height: 98, frame: false, alwaysOnTop: true });
  window.loadURL('data:text/html,<textarea autofocus></textarea>');
  globalThis.tray = new Tray(icon);
  spawn(process.execPath, pi, { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
});
