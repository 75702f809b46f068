import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { TurnChangeList } from '../../shared/changes.ts';
import { PierError } from '../../shared/problem.ts';
import { FORMAT, isNewerFile, listFolder, refuseNewerFile, writeRecord } from '../home/files.ts';
import { tryParseObject } from '../platform/json.ts';
import { Signal } from '../platform/signal.ts';
import { listChanges } from './compare.ts';
import type { Git } from './git.ts';
import { ObjectStore } from './object-store.ts';
import type { Snapshots } from './snapshots.ts';

const versionSchema = z.object({ id: z.string(), mode: z.string() }).optional();
const recordSchema = z.object({
  format: z.literal(FORMAT),
  turn: z.number(),
  root: z.string(),
  cwd: z.string(),
  isReverted: z.boolean(),
  wasShared: z.boolean(),
  changes: z.array(
    z.object({
      path: z.string(),
      before: versionSchema,
      after: versionSchema,
      lines: z.object({ added: z.number(), removed: z.number() }).optional(),
      isUnkept: z.boolean().optional(),
      permissions: z.number().optional(),
    }),
  ),
});

export type TurnRecord = Omit<z.output<typeof recordSchema>, 'format'>;

function viewOf({ turn, root, changes, isReverted, wasShared }: TurnRecord): TurnChangeList {
  return { ...listChanges(root, changes), turn, isReverted, wasShared };
}

/** A folder for each conversation, with a file for each turn and both sides of every file that it changed. */
export class TurnRecords {
  readonly saved = new Signal<[conversation: string, TurnChangeList]>();
  readonly #folder: string;
  readonly #git: Git;

  constructor(folder: string, git: Git) {
    this.#folder = folder;
    this.#git = git;
  }

  get conversations(): string[] {
    return listFolder(this.#folder);
  }

  store(conversation: string): ObjectStore {
    return new ObjectStore(this.#git, join(this.#folder, conversation, 'git'));
  }

  async add(conversation: string, record: TurnRecord, { store, repository }: Snapshots): Promise<void> {
    const own = this.store(conversation);
    if (!existsSync(join(own.path, 'HEAD'))) await ObjectStore.create(this.#git, own.path, repository.objectFormat);
    const ids = record.changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
    await store.copyTo(own, ids);
    await this.save(conversation, record);
  }

  async save(conversation: string, record: TurnRecord): Promise<void> {
    await writeRecord(join(this.#folder, conversation, `${record.turn}.json`), record);
    this.saved.emit(conversation, viewOf(record));
  }

  async get(conversation: string, turn: number): Promise<TurnRecord> {
    const record = await this.#read(conversation, `${turn}.json`);
    if (record) return record;
    refuseNewerFile(join(this.#folder, conversation, `${turn}.json`));
    const message = 'Pier has no record of what that turn changed.';
    throw new PierError({ code: 'not_found', message, hint: 'Use git, or edit the files by hand.' });
  }

  /** A record that cannot be read spares the others. */
  async list(conversation: string): Promise<TurnChangeList[]> {
    const lists: TurnChangeList[] = [];
    for (const name of this.#namesIn(conversation)) {
      const record = await this.#read(conversation, name);
      if (record) lists.push(viewOf(record));
    }
    return lists;
  }

  /** A newer Pier may keep the conversation where this one does not look. */
  async remove(conversation: string): Promise<void> {
    const folder = join(this.#folder, conversation);
    if (this.#namesIn(conversation).some((name) => isNewerFile(join(folder, name)))) return;
    await rm(folder, { recursive: true, force: true });
  }

  #namesIn(conversation: string): string[] {
    return listFolder(join(this.#folder, conversation)).filter((name) => name.endsWith('.json'));
  }

  async #read(conversation: string, name: string): Promise<TurnRecord | undefined> {
    const text = await readFile(join(this.#folder, conversation, name), 'utf8').catch(() => '');
    return recordSchema.safeParse(tryParseObject(text)).data;
  }
}
