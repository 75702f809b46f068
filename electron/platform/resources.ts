import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { electronRecord } from './electron-runtime.ts';

/** What ships with Pier. */
export interface Resources {
  root: string;
  isCheckout: boolean;
  /** The folder that holds `node_modules`. A package has it in `dist/`, since npm packs none at the top. */
  libraries: string;
  /** Gets Electron for a Pier that npm installed. */
  electronFetcher: string;
  companion: string;
  reaper: string;
  /** The program that runs pi on a host. */
  relay: string;
  historyWorker: string;
  /** Checks a task's result against its schema. */
  checkWorker: string;
  preload: string;
  pages: string;
  /** pi's providers and models, as the build read them from pi. */
  catalogue: string;
  /** The program that installs npm packages. */
  installer: string;
  /** The sandbox's own program, its filter for sockets on Linux, and what leads Java to its proxy. */
  sandbox: Record<'keeper' | 'seccomp' | 'javaAgent', string>;
  icons: string;
  pi: string;
  /** Folders for the end of pi's PATH, with the `rg` and `fd` that its search tools need. */
  tools: string[];
}

export function locateResources(root: string): Resources {
  const dist = join(root, 'dist');
  const isCheckout = existsSync(electronRecord(root));
  const libraries = isCheckout ? root : dist;
  const modules = join(libraries, 'node_modules');
  const vendor = join(modules, '@anthropic-ai', 'sandbox-runtime', 'vendor');
  return {
    root,
    isCheckout,
    libraries,
    electronFetcher: join(dist, 'fetch-electron.cjs'),
    companion: join(dist, 'companion.js'),
    reaper: join(dist, 'reaper.cjs'),
    relay: join(dist, 'relay.cjs'),
    historyWorker: join(dist, 'history-worker.cjs'),
    checkWorker: join(dist, 'check-worker.cjs'),
    preload: join(dist, 'preload.cjs'),
    catalogue: join(dist, 'catalogue.json'),
    installer: join(dist, 'installer.cjs'),
    sandbox: {
      keeper: join(dist, 'sandbox-keeper.js'),
      seccomp: join(vendor, 'seccomp', process.arch, 'apply-seccomp'),
      javaAgent: join(vendor, 'java-proxy-agent', 'srt-proxy-agent.jar'),
    },
    pages: join(dist, 'renderer'),
    icons: join(dist, 'icons'),
    pi: join(modules, '@earendil-works', 'pi-coding-agent'),
    tools: [
      join(modules, '@vscode', `ripgrep-${process.platform}-${process.arch}`, 'bin'),
      join(root, '.toolchain', 'fd', 'bin'),
    ],
  };
}
