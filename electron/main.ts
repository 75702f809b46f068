import { enableCompileCache } from 'node:module';
import { dirname } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { describeProblem, PierError, problemOf } from '../shared/problem.ts';
import { diskTrouble } from './home/disk.ts';
import { Home } from './home/home.ts';
import { BACKGROUND_FLAG, HOME_SWITCH, hasDisplay } from './platform/electron-flags.ts';
import { locateResources } from './platform/resources.ts';
import { takeInstanceLock } from './shell/instance-lock.ts';
import { Launches } from './shell/launches.ts';
import { lockDown } from './shell/lockdown.ts';
import { registerPageScheme, servePages } from './shell/pages.ts';
import { createQuickWindow } from './shell/quick-window.ts';

/** Only what must come first. The rest of Pier is loaded while Chromium starts the quick prompt's process. */
async function main(): Promise<void> {
  const namedHome = app.commandLine.getSwitchValue(HOME_SWITCH);
  if (namedHome) process.env.PIER_HOME = namedHome; // For children too: the agent's `pier` must reach this home.
  const home = new Home();
  const launches = new Launches();
  if (!takeInstanceLock(home, launches)) {
    const trouble = diskTrouble(home.path); // Chromium does not tell a lock that is taken from one that it cannot make.
    if (trouble && !(await (await import('./cli/connect.ts')).tryConnect(home))) throw new PierError(trouble);
    return app.exit();
  }

  // Chromium has no cookies or passwords to protect here, so it must not bring up keychain prompts of its own.
  app.commandLine.appendSwitch('password-store', 'basic');
  app.commandLine.appendSwitch('use-mock-keychain');
  app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal'); // Wayland's only way to a hotkey.
  app.commandLine.appendSwitch('enable-speech-dispatcher'); // Linux's voices. It is not reached until one is asked for.
  app.commandLine.appendSwitch('process-per-site'); // The manager opens in the quick prompt's process, which is warm.
  registerPageScheme();
  lockDown();
  Menu.setApplicationMenu(null); // Or Electron would build its default one.

  const resources = locateResources(dirname(__dirname));
  await app.whenReady();
  const started = Promise.withResolvers<void>();
  servePages(resources, started.promise);
  const quickWindow = hasDisplay() ? createQuickWindow(resources) : undefined;

  enableCompileCache(home.codeCache);
  const { start } = await import('./shell/start.ts');
  await start({ home, resources, launches, quickWindow });
  started.resolve();
}

main().catch((error) => {
  const text = describeProblem(problemOf(error));
  console.error(text);
  if (hasDisplay() && !process.argv.includes(BACKGROUND_FLAG)) dialog.showErrorBox('Pier could not start', text);
  app.exit(1);
});
