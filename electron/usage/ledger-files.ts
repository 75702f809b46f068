import { createReadStream, existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Fields } from '../../shared/fields.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { FORMAT, refuseNewerFormat, writeRecord } from '../home/files.ts';
import { Serial } from '../platform/async.ts';
import { linesBackward } from '../platform/backward-lines.ts';
import { tryParseObject } from '../platform/json.ts';
import { LineSplitter } from '../platform/lines.ts';
import { revisionOf } from '../platform/paths.ts';
import { type Entry, entrySchema, type Renaming, renamingSchema } from './entry.ts';
import { ensure, Tally } from './tally.ts';

const MAX_LINE_BYTES = 64 * 1024;

/** A file, added up. It holds while the file and the time zone stay as they were. */
const summarySchema = z.object({
  format: z.literal(FORMAT),
  revision: z.string(),
  days: z.array(z.tuple([z.number(), Tally.schema])),
});

type Summary = Omit<z.output<typeof summarySchema>, 'format'>;
/** With the moment at which each local day begins. */
type Days = Summary['days'];

function parseEntry(path: string, line: string): Fields | undefined {
  const value = tryParseObject(line);
  refuseNewerFormat(path, value?.format);
  return value;
}

/** Whether a crash has torn the last line, which must not take the next one with it. */
async function checkEnd(path: string): Promise<boolean> {
  let isTorn: boolean | undefined;
  for await (const { line } of linesBackward(path, MAX_LINE_BYTES)) {
    isTorn ??= line !== '';
    if (parseEntry(path, line)) break;
  }
  return Boolean(isTorn);
}

async function tallyFile(path: string): Promise<Days> {
  const days = new Map<number, Tally>();
  let day = { from: 0, until: 0, tally: new Tally() };
  const count = (line: string): void => {
    const value = parseEntry(path, line);
    const entry = entrySchema.safeParse(value).data ?? renamingSchema.safeParse(value).data;
    if (!entry) return;
    // Working out a local day costs as much as parsing the line, and neighbours mostly share theirs.
    if (!(entry.at >= day.from && entry.at < day.until)) {
      const [from = 0, until = 0] = [0, 24].map((hour) => new Date(entry.at).setHours(hour, 0, 0, 0));
      day = { from, until, tally: ensure(days, from, () => new Tally()) };
    }
    if ('renamedTo' in entry) day.tally.rename(entry.profile, entry.renamedTo);
    else day.tally.count(entry);
  };
  const lines = new LineSplitter(MAX_LINE_BYTES, () => {});
  for await (const chunk of createReadStream(path)) for (const line of lines.split(chunk)) count(line);
  count(lines.takeRest());
  return [...days];
}

/** One file for each UTC day, so that none depends on the time zone and a past one need be read only once. */
export class LedgerFiles {
  readonly #folder: string;
  readonly #read = new Map<string, Summary>();
  readonly #saves = new Serial();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async append(entry: Entry | Renaming): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const path = this.#pathFor(entry.at);
    const isTorn = existsSync(path) && (await checkEnd(path));
    await appendFile(path, `${isTorn ? '\n' : ''}${JSON.stringify({ format: FORMAT, ...entry })}\n`, { mode: 0o600 });
  }

  /** What the file for this moment's UTC day holds. */
  async daysAround(moment: number): Promise<Days> {
    const path = this.#pathFor(moment);
    const onDisk = revisionOf(path);
    if (!onDisk) return [];
    const revision = `${onDisk} ${new Date(moment).getTimezoneOffset()}`;
    const known = this.#read.get(path);
    const summary = known?.revision === revision ? known : await this.#summarize(path, revision);
    this.#read.set(path, summary);
    return summary.days;
  }

  /** Resolves once the summaries that were made are stored. */
  flush(): Promise<void> {
    return this.#saves.run(async () => {});
  }

  /** A stored summary only saves time, so one that cannot be read or written is done without. */
  async #summarize(path: string, revision: string): Promise<Summary> {
    const storedAt = join(this.#folder, 'summaries', `${basename(path, '.jsonl')}.json`);
    const { data: stored } = summarySchema.safeParse(await readFile(storedAt, 'utf8').then(tryParseObject, () => {}));
    if (stored?.revision === revision) return stored;
    const days = await tallyFile(path).catch((error) => {
      if (error instanceof PierError) throw error;
      const message = `${path} could not be read: ${messageOf(error)}.`;
      throw new PierError({ code: 'internal', message, hint: 'Make it readable, or move it away.' });
    });
    const summary = { revision, days };
    const isGrowing = path === this.#pathFor(Date.now());
    if (!isGrowing) this.#saves.run(() => writeRecord(storedAt, summary)).catch(() => {});
    return summary;
  }

  #pathFor(moment: number): string {
    return join(this.#folder, `${new Date(moment).toISOString().slice(0, 10)}.jsonl`);
  }
}
