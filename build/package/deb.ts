import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { DESKTOP_ENTRY, desktopEntry, iconPath } from '../../electron/launchers/desktop-entry.ts';
import manifest from '../../package.json' with { type: 'json' };
import { identity } from '../../shared/identity.ts';
import { LINUX_SIZES } from '../icons/installers.ts';
import { root } from '../paths.ts';
import { appPackages } from '../setup/system-packages.ts';
import type { Packaged } from './app.ts';
import { LICENCES_FILE } from './licences.ts';

const FOLDER = `/opt/${identity.name}`;
const ARCHITECTURES: Record<string, string> = { x64: 'amd64', arm: 'armhf' };

/** Debian 13 and Ubuntu 24.04 renamed these, and on Ubuntu a sound emulator also claims the old name. */
const RENAMED = ['libgtk-3-0', 'libasound2'];

function control(kilobytes: number): string {
  const libraries = Object.keys(appPackages).map((name) => (RENAMED.includes(name) ? `${name}t64 | ${name}` : name));
  const fields = {
    Package: identity.command,
    Version: manifest.version.replace('-', '~'), // A prerelease sorts before its release.
    Architecture: ARCHITECTURES[process.arch] ?? process.arch,
    Maintainer: manifest.author,
    'Installed-Size': kilobytes,
    Depends: [...libraries, 'libudev1', 'xdg-utils'].join(', '),
    // A keychain; a turn's changes; a profile's sandbox; the index of the programs that open links.
    Recommends: 'gnome-keyring | kwallet6 | kwalletmanager | keepassxc, git, bubblewrap, socat, desktop-file-utils',
    Suggests: 'openssh-client, speech-dispatcher',
    Section: 'devel',
    Priority: 'optional',
    Description: `desktop home of the pi coding agent\n ${identity.description}.`,
  };
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');
}

/** Forge's maker cannot name the desktop entry, and electron-builder's downloads a Ruby, so dpkg is called directly. */
export async function makeDeb({ folder, icons, isTestBuild }: Packaged, file: string): Promise<void> {
  const tree = `${file}.tree`;
  const at = (path: string): string => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  const docs = `/usr/share/doc/${identity.command}`;

  cpSync(folder, at(FOLDER), { recursive: true, verbatimSymlinks: true });
  // Chromium sandboxes itself with this helper where users may not make namespaces, as under Ubuntu's AppArmor.
  chmodSync(at(`${FOLDER}/chrome-sandbox`), 0o4755);
  symlinkSync(`${FOLDER}/bin/${identity.command}`, at(`/usr/bin/${identity.command}`));
  const entry = desktopEntry([`${FOLDER}/${identity.executable}`], isTestBuild);
  writeFileSync(at(`/usr/share/applications/${DESKTOP_ENTRY}`), entry);
  for (const size of LINUX_SIZES) cpSync(join(icons, `${size}x${size}.png`), at(`/usr/share/${iconPath(size)}`));
  cpSync(join(root, 'LICENSE'), at(`${docs}/copyright`));
  symlinkSync(`${FOLDER}/resources/app/dist/${LICENCES_FILE}`, at(`${docs}/${LICENCES_FILE}`));
  await execa('chmod', ['-R', 'go=u-w', tree]);

  const { stdout } = await execa('du', ['-sk', tree]);
  writeFileSync(at('DEBIAN/control'), control(Number.parseInt(stdout, 10)));
  const compression = isTestBuild ? ['-Zzstd', '-z3'] : ['-Zxz']; // xz takes minutes.
  await execa('dpkg-deb', ['--root-owner-group', ...compression, '--build', tree, file]);
  rmSync(tree, { recursive: true });
}
