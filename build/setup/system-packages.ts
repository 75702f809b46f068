import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { mustRun, outputOf } from '../run.ts';

/** Debian packages, each with a library, program or path whose presence shows on any distribution that it is there. */
type Packages = Record<string, string>;

export const appPackages: Packages = {
  'libgtk-3-0': 'libgtk-3.so.0',
  libnss3: 'libnss3.so',
  libasound2: 'libasound.so.2',
  libgbm1: 'libgbm.so.1',
  'libsecret-1-0': 'libsecret-1.so.0',
  libnotify4: 'libnotify.so.4',
};

export const testPackages: Packages = {
  ...appPackages,
  xvfb: 'Xvfb',
  dbus: 'dbus-daemon',
  'gnome-keyring': 'gnome-keyring-daemon',
  'libsecret-tools': 'secret-tool',
  openbox: 'openbox',
  trayer: 'trayer',
  xdotool: 'xdotool',
  dunst: 'dunst',
  'libglib2.0-bin': 'gio',
  'xdg-utils': 'xdg-open',
  'desktop-file-utils': 'desktop-file-validate',
  direnv: 'direnv',
  git: 'git',
  'openssh-client': 'ssh',
  'openssh-server': '/usr/sbin/sshd',
  bubblewrap: 'bwrap',
  socat: 'socat',
  'espeak-ng': 'espeak-ng',
  'speech-dispatcher': 'speech-dispatcher',
  'speech-dispatcher-espeak-ng': '/usr/lib/speech-dispatcher-modules/sd_espeak-ng',
  'fonts-inter': '/usr/share/fonts/opentype/inter',
};

function findMissing(packages: Packages): string[] {
  if (process.platform !== 'linux') return [];
  const libraries = outputOf('/sbin/ldconfig', ['-p']);
  const folders = ['', ...(process.env.PATH ?? '').split(delimiter)];
  const isPresent = (sign: string): boolean =>
    libraries.includes(`\t${sign} `) || folders.some((folder) => existsSync(join(folder, sign)));
  return Object.entries(packages).flatMap(([name, sign]) => (isPresent(sign) ? [] : [name]));
}

/** Debian 13 and Ubuntu 24.04 renamed libraries for 64-bit time. */
function localName(name: string): string {
  return outputOf('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

export function describeMissing(packages: Packages): string | undefined {
  const names = findMissing(packages).map(localName).join(' ');
  return names
    ? `Some system packages are missing. On Debian or Ubuntu, run:\n  sudo apt-get install ${names}`
    : undefined;
}

/** Installs what is missing when it can, and otherwise prints the command that would. */
export function installSystemPackages(packages: Packages): void {
  const missing = findMissing(packages);
  if (missing.length === 0) return;

  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) {
    console.error(describeMissing(packages));
    return;
  }
  console.error(`Installing system packages: ${missing.join(', ')}.`);
  mustRun('apt-get', ['update', '-qq']);
  mustRun('apt-get', ['install', '-qq', '--no-install-recommends', ...missing.map(localName)], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
