import { app } from 'electron';
import { LINK_SCHEME } from '../../shared/import-offer.ts';
import type { Core } from '../core.ts';
import { placeDesktopEntry } from '../launchers/desktop-entry.ts';

/** A checkout, or a second data folder, must not take the links away from the user's own Pier. */
export async function registerLinkScheme(core: Core): Promise<void> {
  const { home, resources } = core;
  if (resources.isCheckout || !home.isUsual) return;
  if (process.platform === 'linux') return placeDesktopEntry(core);
  // On macOS the scheme would go to Electron's own app, which knows nothing of a Pier from npm.
  if (process.platform === 'darwin' && !app.isPackaged) return;
  // After `--`, nothing in a link can pass for one of Chromium's switches.
  app.setAsDefaultProtocolClient(LINK_SCHEME, process.execPath, [resources.root, '--']);
}
