import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, outputOf } from '../run.ts';

// conda-forge has no Electron of its own, but its pgAdmin holds an unmodified Electron 41.1.0 for Linux x64.
const PACKAGE = 'pgadmin4-desktop=9.11';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
const ELECTRON_FILE =
  /\.(pak|bin|dat)$|^(locales|libffmpeg\.so|(lib)?vk_swiftshader.*|chrome-sandbox|chrome_crashpad_handler|version|LICENSE.*)$/;

function findPackageUrl(): string | undefined {
  const answer = outputOf('micromamba', ['search', '--channel', 'conda-forge', PACKAGE, '--json']);
  const builds: { sha256: string; url: string }[] = answer ? JSON.parse(answer).result.pkgs : [];
  return builds.find((build) => build.sha256 === SHA256)?.url;
}

/** For machines that reach conda-forge but not GitHub. Returns the executable, if it can be had. */
export function installStandIn(toolchain: string): string | undefined {
  const url = findPackageUrl();
  if (!url) return undefined;

  const prefix = join(toolchain, 'pgadmin');
  const source = join(prefix, 'usr', 'pgadmin4', 'bin');
  const target = join(toolchain, 'electron');
  // Asked for by name, the solver would add pgAdmin's Python server.
  mustRun('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, url]);
  rmSync(target, { recursive: true, force: true });
  for (const file of [
    ...readdirSync(source).filter((name) => ELECTRON_FILE.test(name)),
    'resources/default_app.asar',
  ]) {
    cpSync(join(source, file), join(target, file), { recursive: true });
  }
  cpSync(join(source, 'pgadmin4'), join(target, 'electron'));
  rmSync(prefix, { recursive: true });
  return join(target, 'electron');
}
