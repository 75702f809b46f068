import { hash } from 'node:crypto';
import { type Dirent, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { nameSchema } from '../../../shared/name.ts';
import { sidecarOf } from '../sidecar.ts';

/** A folder of session files. */
export interface Source {
  folder: string;
  /** Empty for the user's own pi. */
  profile: string;
  /** Of a profile that keeps no history: listed, but never stored. */
  isTemporary?: boolean;
  /** For a folder that Pier may not write to, where its sidecars are. */
  sidecars?: string;
}

export interface SessionFile {
  id: string;
  path: string;
  sidecar: string;
  source: Source;
}

function contentOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  } catch {
    return []; // It is not there yet, or may not be opened.
  }
}

/** The user's own pi has a folder for each project. */
export function withProjectFolders(source: Source): Source[] {
  const projects = source.profile ? [] : contentOf(source.folder).filter((entry) => !entry.isFile());
  return [source, ...projects.map(({ name }) => ({ ...source, folder: join(source.folder, name) }))];
}

/** The user's own sessions get ids from their paths, since their names need not be unique. */
export function sessionFileIn(source: Source, name: string): SessionFile | undefined {
  if (!name.endsWith('.jsonl')) return undefined;
  const path = join(source.folder, name);
  if (source.sidecars) {
    const id = `terminal-${hash('sha256', path).slice(0, 16)}`;
    return { id, path, sidecar: join(source.sidecars, `${id}.json`), source };
  }
  const id = basename(name, '.jsonl');
  return nameSchema.safeParse(id).data === id ? { id, path, sidecar: sidecarOf(path), source } : undefined;
}

export function namesIn(folder: string): string[] {
  return contentOf(folder).map(({ name }) => name);
}
