import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { App } from '../../support/app.ts';

/** Profiles the main process, until the function that it returns writes a file that Chromium's DevTools open. */
export async function profileMain(app: App) {
  await app.inMain(() => {
    globalThis.profiler = new (process.getBuiltinModule('inspector/promises').Session)();
    globalThis.profiler.connect();
    return globalThis.profiler
      .post('Profiler.enable')
      .then(() => globalThis.profiler.post('Profiler.start').then(String));
  });
  return async (path: string) => {
    const profile = await app.inMain(() =>
      globalThis.profiler.post('Profiler.stop').then(({ profile }) => JSON.stringify(profile)),
    );
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, profile);
  };
}
