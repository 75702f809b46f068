import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Install } from '../../shared/install.ts';

/** The pi that ships with Pier. It runs on Electron's own Node, so users need none. */
export function builtInInstall(packageFolder: string): Install {
  const { version, bin } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  return {
    id: version,
    version,
    source: 'built-in',
    path: realpathSync.native(join(packageFolder, bin.pi)),
    lacks: [],
  };
}

export function modelsSchemaFile(packageFolder: string): string {
  return join(packageFolder, 'schemas', 'models.schema.json');
}
