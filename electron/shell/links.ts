import { homedir } from 'node:os';
import { join } from 'node:path';
import { app } from 'electron';
import { execa } from 'execa';
import { LINK_SCHEME } from '../../shared/import-offer.ts';
import type { Core } from '../core.ts';
import { readText, writeText } from '../home/files.ts';
import { quoted } from '../launchers/autostart.ts';
import { runtimeFlags } from '../platform/electron-flags.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';

const DESKTOP_ENTRY = 'pier-links.desktop';
const MEDIA_TYPE = `x-scheme-handler/${LINK_SCHEME}`;

/** A checkout, or a second data folder, must not take the links away from the user's own Pier. */
export async function registerLinkScheme({ home, mark }: Core): Promise<void> {
  if (!app.isPackaged || home.path !== join(app.getPath('appData'), app.name)) return;
  // After `--`, nothing in a link can pass for one of Chromium's switches.
  if (process.platform !== 'linux') return void app.setAsDefaultProtocolClient(LINK_SCHEME, process.execPath, ['--']);

  // Electron relies on an installer's desktop entry there, and an unpacked archive has none.
  const path = join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'applications', DESKTOP_ENTRY);
  // xdg-open's own reader of entries does not understand quotes.
  const program = /^[\w/.-]+$/.test(process.execPath) ? process.execPath : quoted(process.execPath);
  const command = [program, ...runtimeFlags(), '--'].join(' ');
  const entry = `[Desktop Entry]\nType=Application\nName=Pier\nNoDisplay=true\nExec=${command} %u\nMimeType=${MEDIA_TYPE};\n`;
  if (readText(path) === entry) return;
  await writeText(path, entry);
  await execa('xdg-mime', ['default', DESKTOP_ENTRY, MEDIA_TYPE], {
    env: { [MARK_VARIABLE]: mark },
    stdio: onlyStdio('ignore', 'ignore', 'ignore'),
  });
}
