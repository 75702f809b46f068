import { join } from 'node:path';
import { build } from 'vite';
import { root } from '../paths.ts';
import { copyLibraries } from './libraries.ts';
import { writeLicences } from './licences.ts';

/** Completes a built `dist/` for an npm tarball, which then has no dependencies and runs no install script. */
export async function completeForNpm(dist: string): Promise<void> {
  copyLibraries(dist, 'all');
  writeLicences(dist);
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    build: {
      ssr: join(import.meta.dirname, 'fetch-electron.ts'),
      outDir: dist,
      emptyOutDir: false,
      target: 'node26',
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'fetch-electron.cjs' } },
    },
  });
}
