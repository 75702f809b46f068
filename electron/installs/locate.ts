import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import valid from 'semver/functions/valid.js';
import { isJavaScript } from './command.ts';
import { PI_PACKAGE } from './pi-files.ts';

/** Releases under the second name are all too old, but their users should be told so. */
export const PI_PACKAGES = [PI_PACKAGE, '@mariozechner/pi-coding-agent'];

const PROGRAM = process.platform === 'win32' ? 'pi.exe' : 'pi';
const MAX_SHIM_BYTES = 16 * 1024;
const MAX_HOPS = 4;
/** How the shims of npm and pnpm, for cmd, PowerShell and sh, name their own folder. */
const SHIM_FOLDER = /^(%dp0%|%~dp0|\$basedir\w*)/;

export interface Located {
  version: string;
  /** The real path of the script or the standalone program. */
  path: string;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined; // Missing, unreadable or malformed: in any case not a pi.
  }
}

/** npm's package, or a standalone program, which comes with the same package.json beside it. */
function inPackage(folder: string): Located | undefined {
  return attempt(() => {
    const { name, version, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const path = [join(folder, bin.pi), join(folder, PROGRAM)].find(existsSync);
    if (!PI_PACKAGES.includes(name) || !valid(version) || !path) return undefined;
    return { version, path: realpathSync.native(path) };
  });
}

/** pi's own installer keeps releases side by side, and names the one in use in a file. */
function inReleases(root: string): Located | undefined {
  const version = valid(attempt(() => readFileSync(join(root, 'current-version'), 'utf8').trim()));
  return version ? inPackage(join(root, 'releases', version, 'node_modules', PI_PACKAGE)) : undefined;
}

function inVolta(home: string): Located | undefined {
  return inPackage(join(home, 'tools', 'image', 'packages', PI_PACKAGE, 'lib', 'node_modules', PI_PACKAGE));
}

function inParents(script: string): Located | undefined {
  let folder = dirname(script);
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  // A build of pi may copy its package.json into dist/.
  return inPackage(folder) ?? inPackage(dirname(folder));
}

/** The paths that a shim quotes. It is read and never run, so no shell is needed, whatever its path holds. */
function targetsOf(shim: string, text: string): string[] {
  return [...text.matchAll(/"([^"\r\n]+[\\/](?:pi|[^"\\/\r\n]+\.[cm]?js))"/g)]
    .map(([, target = '']) => target.replaceAll('\\', '/').replace(SHIM_FOLDER, () => `${dirname(shim)}/`))
    .filter(isAbsolute);
}

function behindFile(file: string, hops: number): Located | undefined {
  const folder = dirname(file);
  const own = isJavaScript(file) ? inParents(file) : basename(file) === PROGRAM ? inPackage(folder) : undefined;
  if (own || statSync(file).size > MAX_SHIM_BYTES) return own;

  const text = readFileSync(file, 'utf8');
  if (/current-version|pi-launcher/.test(text)) return inReleases(join(folder, '..', 'install'));
  return targetsOf(file, text)
    .map((target) => locatePi(target, hops + 1))
    .find(Boolean);
}

/** The pi to which a path leads: a package folder, its script, a program, or a link or shim to one. It runs nothing. */
export function locatePi(path: string, hops = 0): Located | undefined {
  if (hops > MAX_HOPS) return undefined;
  return attempt(() => {
    const real = realpathSync.native(path);
    // Every command of Volta's is a link to one program, which goes by the name that it was called by.
    if (basename(real) === 'volta-shim' && basename(path) === 'pi') return inVolta(dirname(dirname(path)));
    const stats = statSync(real);
    if (stats.isFile()) return behindFile(real, hops);
    return inPackage(real) ?? inReleases(real) ?? inPackage(join(real, 'node_modules', PI_PACKAGE));
  });
}
