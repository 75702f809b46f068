import { rmSync } from 'node:fs';
import { join } from 'node:path';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig, mergeConfig, type Plugin } from 'vite';
import { writeCatalogue } from './catalogue.ts';
import { renderIcons } from './icons/render.ts';
import { dist, root } from './paths.ts';

function nodeProgram(entry: string, output: string): InlineConfig {
  return {
    root,
    // jsonc-parser's default entry is a UMD module whose requires cannot be bundled.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    ssr: { noExternal: true, external: ['electron', 'keytar'] },
    build: {
      ssr: entry,
      outDir: dist,
      emptyOutDir: false,
      target: 'node22', // The relay and the companion also run on an SSH host, on any Node that pi accepts.
      rolldownOptions: {
        output: { format: output.endsWith('.cjs') ? 'cjs' : 'es', entryFileNames: output, codeSplitting: false },
      },
    },
  };
}

/** What only some features import is left in files of its own, which start-up does not read. */
function splitProgram(entry: string, name: string): InlineConfig {
  return mergeConfig(nodeProgram(entry, `${name}.cjs`), {
    build: { rolldownOptions: { output: { codeSplitting: true, chunkFileNames: `${name}-[name].cjs` } } },
  });
}

/** commander loads child_process for commands that are programs of their own, and `pier` has none. */
const withoutSubprograms: Plugin = {
  name: 'without-subprograms',
  enforce: 'pre',
  resolveId: (id, importer) => (id === 'node:child_process' && importer?.includes('/commander/') ? '\0nothing' : null),
  load: (id) => (id === '\0nothing' ? 'export default {}' : null),
};

const installer: InlineConfig = mergeConfig(nodeProgram('electron/installs/npm/installer.ts', 'installer.cjs'), {
  build: { minify: true },
});

const keeper: InlineConfig = mergeConfig(nodeProgram('electron/sandbox/keeper.ts', 'sandbox-keeper.js'), {
  resolve: { alias: { '../utils/which.js': join(root, 'electron/sandbox/which.ts') } },
});

const pages: InlineConfig = {
  root: join(root, 'renderer'),
  plugins: [react(), tailwind()],
  build: {
    outDir: join(dist, 'renderer'),
    emptyOutDir: false,
    target: 'chrome146',
    modulePreload: { polyfill: false },
    rolldownOptions: { input: ['quick.html', 'manager.html'].map((page) => join(root, 'renderer', page)) },
  },
};

export async function bundle(): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  const configs = [
    splitProgram('electron/main.ts', 'main'),
    nodeProgram('electron/preload.ts', 'preload.cjs'),
    mergeConfig(splitProgram('electron/cli/main.ts', 'pier'), { plugins: [withoutSubprograms] }),
    nodeProgram('electron/processes/reaper.ts', 'reaper.cjs'),
    nodeProgram('electron/remote/relay/main.ts', 'relay.cjs'),
    splitProgram('electron/history/worker.ts', 'history-worker'),
    nodeProgram('electron/tasks/check-worker.ts', 'check-worker.cjs'),
    installer,
    keeper,
    nodeProgram('electron/companion/extension.ts', 'companion.js'),
    pages,
  ];
  await Promise.all(configs.map((config) => build({ ...config, configFile: false, logLevel: 'warn' })));
  await writeCatalogue(join(dist, 'catalogue.json'));
  renderIcons(join(dist, 'icons'));
}
