export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Flags that Chromium reads before any of Pier's code runs, so whoever starts the app must pass them. */
export function runtimeFlags(): string[] {
  return [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // Chromium refuses to start its sandbox as root.
    ...(hasDisplay() ? [] : ['--ozone-platform=headless', '--disable-gpu']),
  ];
}

/** Starts Pier in the tray without showing the manager. */
export const BACKGROUND_FLAG = '--background';

/** Stands for PIER_HOME, which a login item cannot set. */
export const HOME_SWITCH = 'pier-home';

/** Meant for the user's Node. With the first Electron starts no app, and it refuses some of the second's options. */
export const NODE_VARIABLES = ['ELECTRON_RUN_AS_NODE', 'NODE_OPTIONS'];
