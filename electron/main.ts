import { dirname } from 'node:path';
import { app, dialog, powerMonitor } from 'electron';
import { importPlace } from '../shared/import-offer.ts';
import { describeProblem, problemOf } from '../shared/problem.ts';
import { HEADLESS } from './api/desktop.ts';
import { createHandlers } from './api/handlers.ts';
import { serveSocket } from './api/socket-server.ts';
import { startCore } from './core.ts';
import { logEvents } from './diagnostics/log-events.ts';
import { Home } from './home/home.ts';
import { BACKGROUND_FLAG, hasDisplay } from './platform/electron-flags.ts';
import { locateResources } from './platform/resources.ts';
import { logCrashes } from './shell/crashes.ts';
import { ElectronDesktop } from './shell/desktop.ts';
import { serveWindows } from './shell/ipc.ts';
import { Links, registerLinkScheme } from './shell/links.ts';
import { lockDown } from './shell/lockdown.ts';
import { HOME_SWITCH, wasOpenedAtLogin } from './shell/login-item.ts';
import { createNetUpstream } from './shell/net-upstream.ts';
import { registerPageScheme } from './shell/pages.ts';
import { handleQuitting } from './shell/quit.ts';

/** What a second Pier tells the first before it exits. */
interface Launch {
  inBackground: boolean;
  link?: string;
}

async function main(): Promise<void> {
  const namedHome = app.commandLine.getSwitchValue(HOME_SWITCH);
  if (namedHome) process.env.PIER_HOME = namedHome; // For children too: the agent's `pier` must reach this home.
  const home = new Home();
  const inBackground = process.argv.includes(BACKGROUND_FLAG);
  app.setPath('userData', home.chromium); // The single-instance lock is kept there, so each home has its own.
  const links = new Links();
  if (!app.requestSingleInstanceLock({ inBackground, link: links.waiting } satisfies Launch)) return app.exit();

  // Chromium has no cookies or passwords to protect here, so it must not bring up keychain prompts of its own.
  app.commandLine.appendSwitch('password-store', 'basic');
  app.commandLine.appendSwitch('use-mock-keychain');
  app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal'); // Wayland's only way to a hotkey.
  app.commandLine.appendSwitch('enable-speech-dispatcher'); // Linux's voices. It is not reached until one is asked for.
  registerPageScheme();
  lockDown();

  const resources = locateResources(dirname(__dirname));
  const [core] = await Promise.all([
    startCore(home, resources, createNetUpstream(), app.getVersion()),
    app.whenReady(),
  ]);
  process.on('uncaughtException', core.log).on('unhandledRejection', core.log);
  logEvents(core);
  logCrashes(core.log);

  const desktop = hasDisplay() ? new ElectronDesktop(core, resources) : HEADLESS;
  const quit = handleQuitting(core, hasDisplay(), () => {
    socket.close();
    core.installs.close();
  });
  const handlers = createHandlers(core, desktop, { version: app.getVersion(), quit });
  serveWindows(handlers, core.log);
  const socket = await serveSocket(home, handlers, core.log);
  // Timers stand still while the machine sleeps, and not every system reports waking up.
  const checkSchedules = (): void => core.schedules.scheduler.check();
  powerMonitor.on('resume', checkSchedules).on('unlock-screen', checkSchedules);
  checkSchedules();
  if (!hasDisplay()) return;

  const openLink = (link: string): void => desktop.openManager(importPlace({ link }));
  links.openWith(openLink);
  registerLinkScheme(core).catch(core.log);

  // Launching Pier again shows the manager, which keeps it in reach on a desktop with no tray.
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const launch = data as Launch;
    if (launch.link) openLink(launch.link);
    else if (!launch.inBackground) desktop.openManager();
  });
  app.on('activate', () => desktop.openManager());
  if (!inBackground && !wasOpenedAtLogin()) desktop.openManager();
}

main().catch((error) => {
  const text = describeProblem(problemOf(error));
  console.error(text);
  if (hasDisplay() && !process.argv.includes(BACKGROUND_FLAG)) dialog.showErrorBox('Pier could not start', text);
  app.exit(1);
});
