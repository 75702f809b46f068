import { copyFile, mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { identity } from '../../shared/identity.ts';
import { LINK_SCHEME } from '../../shared/import-offer.ts';
import type { Core } from '../core.ts';
import { readText, writeText } from '../home/files.ts';
import { runtimeFlags } from '../platform/electron-flags.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { quoted } from './autostart.ts';
import { appCommand } from './own-command.ts';

export const DESKTOP_ENTRY = `${identity.id}.desktop`;
const MEDIA_TYPE = `x-scheme-handler/${LINK_SCHEME}`;
const SIGNATURE = '# Written by Pier, which may replace this file. Delete this line to keep your changes.\n';

/** Within a folder such as /usr/share. */
export function iconPath(size: number): string {
  return join('icons', 'hicolor', `${size}x${size}`, 'apps', `${identity.id}.png`);
}

/** Puts Pier in the menu, gives it the links, and lets Wayland's portal know it. */
export function desktopEntry(command: string[], isStandIn: boolean): string {
  // Electron names a window's class after the entry only from 41.6.1 on.
  const windowClass = isStandIn ? identity.name : identity.id;
  // xdg-open's own reader of entries does not understand quotes.
  const words = command.map((word) => (/^[\w/.=@-]+$/.test(word) ? word : quoted(word)));
  return `[Desktop Entry]
Type=Application
Name=${identity.name}
Comment=${identity.description}
Icon=${identity.id}
Exec=${words.join(' ')} -- %u
Terminal=false
Categories=Development;
MimeType=${MEDIA_TYPE};
StartupWMClass=${windowClass}
`;
}

/** The deb has an entry of its own. An archive, an AppImage and npm leave it to Pier to write one for the user. */
export async function placeDesktopEntry({ resources, mark, log }: Core): Promise<void> {
  const share = process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
  const path = join(share, 'applications', DESKTOP_ENTRY);
  const present = readText(path);
  if (present !== undefined && !present.startsWith(SIGNATURE)) return;
  // One that an earlier Pier left would hide the deb's.
  if (readText(join('/usr/share/applications', DESKTOP_ENTRY))?.includes(`Exec=${process.execPath} `))
    return rm(path, { force: true });

  const isStandIn = process.versions.electron?.startsWith('41.') === true;
  const entry = SIGNATURE + desktopEntry([...appCommand(resources.root), ...runtimeFlags()], isStandIn);
  if (present === entry) return;
  const icon = join(share, iconPath(512));
  await mkdir(dirname(icon), { recursive: true });
  await copyFile(join(resources.icons, 'app.png'), icon);
  await writeText(path, entry);
  execa('xdg-mime', ['default', DESKTOP_ENTRY, MEDIA_TYPE], {
    env: { [MARK_VARIABLE]: mark },
    stdio: onlyStdio('ignore', 'ignore', 'ignore'),
  }).catch(log);
}
