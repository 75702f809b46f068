import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PI, PI_FILES } from '../../electron/installs/pi-files.ts';
import { identity } from '../../shared/identity.ts';
import { root } from '../paths.ts';

const SANDBOX = 'node_modules/@anthropic-ai/sandbox-runtime';
export const PLATFORM = `${process.platform}-${process.arch}`;
/** On macOS the packagers also give this name to the app, in the Finder and in its notifications. */
export const EXECUTABLE = process.platform === 'darwin' ? identity.name : identity.executable;

/** pi's agent reads the text of its docs and examples, and nothing reads these. */
const UNUSED = /\.(map|d\.[cm]?ts)$|pi-coding-agent.(docs.images|examples.extensions.doom-overlay)$/;

/** From where to where. An npm tarball may be installed on another platform, so it has the small binaries of all. */
function libraries(binaries: 'this platform' | 'all'): [string, string][] {
  const own = (folder: string): string => (binaries === 'all' ? '' : folder);
  const inPlace = [
    ...PI_FILES,
    ...['package.json', 'lib', `prebuilds/${own(PLATFORM)}`].map((part) => `node_modules/keytar/${part}`),
    `node_modules/@vscode/ripgrep-${PLATFORM}/bin`, // Elsewhere, pi downloads its own.
    `${SANDBOX}/vendor/java-proxy-agent/srt-proxy-agent.jar`,
    ...(binaries === 'all' || process.platform === 'linux' ? [`${SANDBOX}/vendor/seccomp/${own(process.arch)}`] : []),
  ];
  // The clipboard of pi's terminal UI. Without the package that it comes from, pi looks for it in its own bundle.
  const clipboard = `native/${own(`${process.platform}/prebuilds/${PLATFORM}`)}`;
  const clipboardSource = `node_modules/@earendil-works/pi-tui/${clipboard}`;
  const moved: [string, string][] = [[clipboardSource, `${PI}/dist/bundle/${clipboard}`]];
  return [
    ...inPlace.map((path): [string, string] => [path, path]),
    ...(existsSync(join(root, clipboardSource)) ? moved : []),
  ];
}

/** Gives a copy of `dist/` all of node_modules that the app needs at run time. The rest is bundled, or for development. */
export function copyLibraries(dist: string, binaries: 'this platform' | 'all'): void {
  rmSync(join(dist, 'node_modules'), { recursive: true, force: true });
  for (const [from, to] of libraries(binaries))
    cpSync(join(root, from), join(dist, to), { recursive: true, filter: (path) => !UNUSED.test(path) });
}
