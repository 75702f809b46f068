import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { readIfThere } from '../../support/files.ts';

/** Chromium's own, and the inside of an install, which a turn checks. */
const NOT_OURS = /^(chromium|installs\/[^/]+)$/;

const UNFINISHED = {
  'half-written file': /(^|\/)\.pier-saving-|\.\d{6,}$/,
  journal: /^bundles\/\.undo\/[^/]+$/,
  'half install': /^installs\/\.work-/,
  trash: /^trash\/[^/]+$/,
  lock: /\.lock$/,
};

function pathsIn(home: string, folder = ''): string[] {
  if (NOT_OURS.test(folder)) return [];
  try {
    return readdirSync(join(home, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return [path, ...(entry.isDirectory() ? pathsIn(home, path) : [])];
    });
  } catch (error) {
    if (error.code === 'ENOENT') return []; // Pier has just cleared it away.
    throw error;
  }
}

/** Traces of work that was under way. */
export function unfinishedIn(home: string) {
  return pathsIn(home).flatMap((path) =>
    Object.entries(UNFINISHED).flatMap(([kind, pattern]) => (pattern.test(path) ? [{ kind, path }] : [])),
  );
}

const PARSERS = {
  json: JSON.parse,
  toml: parse,
  jsonl: (text: string) => text.split(/\n(?=.)/).map((line) => line && JSON.parse(line)),
};

export function brokenFilesIn(home: string) {
  return pathsIn(home).filter((path) => {
    const text = /\.(jsonl?|toml)$/.test(path) && !path.startsWith('errands/') && readIfThere(join(home, path));
    try {
      if (text) PARSERS[path.split('.').at(-1)](String(text));
      return false;
    } catch {
      return existsSync(join(home, path));
    }
  });
}
