import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ProjectPlan, ProjectStep } from '../../shared/exports.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { editDocument, parseDocument } from '../home/jsonc.ts';
import { type BundleFile, DESCRIPTOR } from '../imports/bundle.ts';
import { isWithin, realFolder } from '../platform/paths.ts';
import { replaceFile } from '../platform/replace-file.ts';

const BACKUPS = '.pi/pier-backups';
const MAX_SHOWN_BYTES = 100_000;

/** A bundle's files by path within `.pi/`, and the variables that stand in them for its secrets. */
interface Original {
  files: BundleFile[];
  variables: string[];
}

interface Change extends ProjectStep {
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
function readInProject(project: string, path: string): Buffer | undefined {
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

/** Puts a bundle's own files into a project's `.pi/`, for a pi that is started there without Pier. */
export class ProjectInstall {
  readonly plan: ProjectPlan;
  readonly #project: string;
  readonly #changes: Change[];

  constructor(folder: string, bundle: string, original: Original) {
    const { files, variables } = original;
    const project = realFolder(folder);
    const changes = [...ignoring(project, original), ...files.map((file) => changeFor(project, bundle, file))];
    const needsBackup = changes.some((change) => change.needsBackup);
    if (needsBackup) readInProject(project, `${BACKUPS}/.gitignore`);
    const digest = createHash('sha256').update(project);
    for (const { path, before, after } of changes)
      digest
        .update(`${path} ${before?.length} ${after?.length}`)
        .update(before ?? '')
        .update(after ?? '');
    this.#project = project;
    this.#changes = changes;
    this.plan = {
      steps: changes.map(({ path, action, text }) => ({ path, action, text })),
      backups: needsBackup ? BACKUPS : undefined,
      variables,
      digest: digest.digest('hex'),
    };
  }

  /** `digest` is that of the plan which the user saw. */
  async apply(digest: string): Promise<void> {
    if (digest !== this.plan.digest) {
      const message = 'The project has changed since this was shown, so nothing was written.';
      throw new PierError({ code: 'conflict', message, hint: 'Look it over again.' });
    }
    try {
      if (this.plan.backups) await this.#backUp();
      for (const { path, before, after, isExecutable } of this.#changes) {
        if (!after) continue;
        const target = join(this.#project, path);
        await mkdir(dirname(target), { recursive: true });
        if (before) await replaceFile(target, after, (await stat(target)).mode);
        else await writeFile(target, after, { flag: 'wx', mode: isExecutable ? 0o777 : 0o666 });
      }
    } catch (error) {
      const message = `The bundle was not fully installed: ${messageOf(error)}.`;
      throw new PierError({ code: 'invalid', message, hint: 'Check that the project is writable, and install again.' });
    }
  }

  /** What is replaced may hold a key, so the copies are private and out of git's sight. */
  async #backUp(): Promise<void> {
    const backups = join(this.#project, BACKUPS);
    await mkdir(backups, { recursive: true });
    const folder = await mkdtemp(join(backups, `${new Date().toISOString().slice(0, 10)}-`));
    await writeFile(join(folder, '.gitignore'), '*\n');
    for (const { path, before, needsBackup } of this.#changes) {
      if (!before || !needsBackup) continue;
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), before, { mode: 0o600 });
    }
  }
}
