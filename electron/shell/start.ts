import { flushCompileCache } from 'node:module';
import { app, type BrowserWindow, powerMonitor } from 'electron';
import { importPlace } from '../../shared/import-offer.ts';
import { HEADLESS } from '../api/desktop.ts';
import { createHandlers } from '../api/handlers.ts';
import { serveSocket } from '../api/socket-server.ts';
import { startCore } from '../core.ts';
import { logEvents } from '../diagnostics/log-events.ts';
import type { Home } from '../home/home.ts';
import { limitStartLog } from '../home/start-log.ts';
import type { Resources } from '../platform/resources.ts';
import { logCrashes } from './crashes.ts';
import { ElectronDesktop } from './desktop.ts';
import { serveWindows } from './ipc.ts';
import type { Launches } from './launches.ts';
import { registerLinkScheme } from './links.ts';
import { wasOpenedAtLogin } from './login-item.ts';
import { createNetUpstream } from './net-upstream.ts';
import { handleQuitting } from './quit.ts';

/** By then V8 has compiled all that start-up runs. */
const SETTLED_MS = 3000;

interface Beginning {
  home: Home;
  resources: Resources;
  launches: Launches;
  /** There is none without a display. */
  quickWindow: BrowserWindow | undefined;
}

/** Wires the core to Electron. */
export async function start({ home, resources, launches, quickWindow }: Beginning): Promise<void> {
  const core = await startCore(home, resources, createNetUpstream(), app.getVersion());
  process.on('uncaughtException', core.log).on('unhandledRejection', core.log);
  logEvents(core);
  logCrashes(core.log);
  limitStartLog(home, core.log);

  // Before the hotkey, for which Wayland's portal wants the desktop entry.
  if (quickWindow) await registerLinkScheme(core).catch(core.log);
  const desktop = quickWindow ? new ElectronDesktop(core, quickWindow) : HEADLESS;
  const quitting = handleQuitting(core, Boolean(quickWindow), () => {
    socket.close();
    core.installs.close();
  });
  const handlers = createHandlers(core, desktop, { version: app.getVersion(), ...quitting });
  serveWindows(handlers, core.log);
  const socket = await serveSocket(home, handlers, core.log);
  // Timers stand still while the machine sleeps, and not every system reports waking up.
  const checkSchedules = (): void => core.schedules.scheduler.check();
  powerMonitor.on('resume', checkSchedules).on('unlock-screen', checkSchedules);
  checkSchedules();
  setTimeout(flushCompileCache, SETTLED_MS);
  if (!quickWindow) return;

  app.on('activate', () => desktop.openManager());
  // Launching Pier again shows the manager, which keeps it in reach on a desktop with no tray.
  launches.follow((launch) => {
    if (launch.link) desktop.openManager(importPlace({ link: launch.link }));
    else if (!launch.inBackground && !(launch === launches.own && wasOpenedAtLogin())) desktop.openManager();
  });
}
