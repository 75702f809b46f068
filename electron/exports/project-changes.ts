import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ProjectStep } from '../../shared/exports.ts';
import { PierError } from '../../shared/problem.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { editDocument, parseDocument } from '../home/jsonc.ts';
import { type BundleFile, DESCRIPTOR } from '../imports/bundle.ts';
import { flatMapInSlices } from '../platform/breathe.ts';
import { isWithin } from '../platform/paths.ts';

const MAX_SHOWN_BYTES = 100_000;

/** A bundle's files by path within `.pi/`, and the variables that stand in them for its secrets. */
export interface Original {
  files: BundleFile[];
  variables: string[];
}

export interface Change extends ProjectStep {
  before?: Buffer;
  /** Missing where nothing is written. */
  after?: Buffer;
  isExecutable?: boolean;
  /** Something of what is there gives way. */
  needsBackup?: boolean;
}

type Outcome = Omit<Change, 'path' | 'before'>;

const KEEP: Outcome = { action: 'keep' };
const shown = (bytes: Buffer): string | undefined =>
  bytes.length <= MAX_SHOWN_BYTES && isUtf8(bytes) ? bytes.toString() : undefined;
const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** A project may be someone else's, and a link in it could lead to any file of the user's. */
export function readInProject(project: string, path: string): Buffer | undefined {
  const refuse = (message: string, hint: string): never => {
    throw new PierError({ code: 'conflict', message, hint });
  };
  if (!isWithin(project, join(project, path))) refuse(`${path} lies outside the project.`, 'Import the bundle again.');
  const parts = path.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const way = join(project, ...parts.slice(0, depth));
    const stats = lstatSync(way, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink())
      refuse(`${way} is a link, and Pier writes through none.`, 'Replace it, or choose another project.');
    if (!(depth < parts.length ? stats.isDirectory() : stats.isFile()))
      refuse(`${way} is in the way.`, 'Move it, or choose another project.');
  }
  return readFileSync(join(project, path));
}

/** What is there stays byte for byte, and the addition takes its line ends. */
function appended(before: Buffer | undefined, addition: string, gap: string): Outcome {
  if (!before) return { action: 'create', text: addition, after: Buffer.from(addition) };
  const text = before.toString();
  const lines = (text && !text.endsWith('\n') ? '\n' : '') + (text && gap) + addition;
  const after = Buffer.concat([before, Buffer.from(text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines)]);
  return { action: 'extend', text: addition, after };
}

/** The rules stand between two comments, by which a newer download finds and replaces them. */
function withRules(before: Buffer | undefined, bytes: Buffer, bundle: string): Outcome {
  const rules = withLf(new TextDecoder().decode(bytes)).trim();
  const text = before?.toString() ?? '';
  const [start, end] = [`<!-- pier: ${bundle} -->`, `<!-- pier: end of ${bundle} -->`];
  const block = `${start}\n${rules}\n${end}`;
  const [from, to] = [text.indexOf(start), text.indexOf(end)];
  const hasBlock = from >= 0 && to > from;
  if (withLf(text).includes(hasBlock ? block : rules)) return KEEP;
  if (!hasBlock) return appended(before, `${block}\n`, '\n');
  const after = Buffer.from(text.slice(0, from) + block + text.slice(to + end.length));
  return { action: 'extend', text: block, after, needsBackup: true };
}

/** The bundle's fields are set, its lists and tables are added to the project's, and all else stays. */
function withSettings(before: Buffer, bytes: Buffer, path: string): Outcome {
  const text = new TextDecoder().decode(before);
  const present = parseDocument(path, text);
  const merge = (old: unknown, value: unknown): unknown => {
    if (Array.isArray(old) && Array.isArray(value))
      return [...old, ...value.filter((item) => !old.some((other) => isDeepStrictEqual(other, item)))];
    return old && value && typeof old === 'object' && typeof value === 'object' ? { ...old, ...value } : value;
  };
  const own = parseDocument('The bundle’s settings.json', new TextDecoder().decode(bytes));
  const fields = Object.entries(own)
    .map(([name, value]): [string, unknown] => [name, merge(present[name], value)])
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(present[name]));
  if (fields.length === 0) return KEEP;
  const edited = editDocument(
    text,
    fields.map(([name, value]) => [[name], value]),
  );
  const added = JSON.stringify(Object.fromEntries(fields.map(([name]) => [name, own[name]])), null, 2);
  return { action: 'extend', text: added, after: Buffer.from(edited), needsBackup: true };
}

function changeFor(project: string, bundle: string, { path: own, bytes, isExecutable }: BundleFile): Change {
  const path = `.pi/${own}`;
  // Two of the three platforms' file systems ignore case.
  const is = (name: string): boolean => own.toLowerCase() === name.toLowerCase();
  if (is(PROMPT_FILES.base_prompt) || is('auth.json')) return { path, action: 'skip' };
  const before = readInProject(project, path);
  const outcome = (): Outcome => {
    if (is(PROMPT_FILES.instructions)) return withRules(before, bytes, bundle);
    if (!before) return { action: 'create', text: shown(bytes), after: bytes, isExecutable };
    if (before.equals(bytes)) return KEEP;
    if (is('settings.json')) return withSettings(before, bytes, join(project, path));
    return { action: 'replace', text: shown(bytes), after: bytes, needsBackup: true };
  };
  return { path, before, ...outcome() };
}

/** People put the key itself where its placeholder is, so such files stay out of git. */
function ignoring(project: string, { files, variables }: Original): Change[] {
  const descriptors = files.filter(
    ({ path, bytes }) =>
      path === DESCRIPTOR || (/^(mcp|models)\.json$/.test(path) && variables.some((name) => bytes.includes(name))),
  );
  if (descriptors.length === 0) return [];
  const path = '.gitignore';
  const before = readInProject(project, path);
  const present = (before?.toString() ?? '').split('\n').map((line) => line.trim().replace(/^\//, ''));
  const lines = descriptors.map((file) => `.pi/${file.path}`).filter((line) => !present.includes(line));
  return [{ path, before, ...(lines.length > 0 ? appended(before, `${lines.join('\n')}\n`, '') : KEEP) }];
}

/** What a bundle's files would change in a project. Nothing is written. */
export async function changesIn(project: string, bundle: string, original: Original): Promise<Change[]> {
  const ofFiles = await flatMapInSlices(original.files, (file) => [changeFor(project, bundle, file)]);
  return [...ignoring(project, original), ...ofFiles];
}
