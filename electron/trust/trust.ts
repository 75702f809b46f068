import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { z } from 'zod';
import { PierError } from '../../shared/problem.ts';
import {
  type Review,
  type ReviewedFile,
  TRUST_DECISIONS,
  type TrustDecision,
  type TrustRecord,
} from '../../shared/trust.ts';
import { FORMAT, listFolder, ParsedFiles, readRecord, refuseNewerFile, writeRecord } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { Signal } from '../platform/signal.ts';
import { type Files, TooManyFiles } from './code-files.ts';
import { maskCredentials } from './mask.ts';

const DIFF_PATIENCE_MS = 500;

/** Something that runs only once the user has seen it. */
export interface Reviewable extends Pick<Review, 'id' | 'kind' | 'title'> {
  code(): Files | Promise<Files>;
  /** What comes with it for the model to read. */
  prose?(): Files;
  /** The packages that pi would download for it. */
  uninstalled?(): Promise<string[]>;
}

const recordSchema = z.object({
  format: z.literal(FORMAT),
  id: z.string(),
  kind: z.enum(['project', 'extension', 'command']),
  title: z.string(),
  decision: z.enum(TRUST_DECISIONS),
  /** The user's own pi decided, so it holds only where and while that is followed. */
  byPi: z.boolean().optional(),
  digest: z.string().optional(),
  files: z.record(z.string(), z.object({ digest: z.string(), text: z.string().optional() })),
});

type Stored = z.output<typeof recordSchema>;

async function stateOf(reviewable: Reviewable): Promise<{ files: Files; digest?: string }> {
  try {
    const files = await reviewable.code();
    const lines = Object.entries(files).map(([name, { digest }]) => JSON.stringify([name, digest]));
    return { files, digest: hash('sha256', lines.sort().join()) };
  } catch (error) {
    if (error instanceof TooManyFiles) return { files: {} };
    throw error;
  }
}

export function diffOf(before: string, after: string): string | undefined {
  const options = { timeout: DIFF_PATIENCE_MS, stripTrailingCr: true };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks;
  if (hunks?.length === 0) return '@@ Only a masked value changed';
  return hunks?.map(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines].join('\n')).join('\n');
}

/** What the user has decided about code from outside. Each record keeps the code as it was, for a diff. */
export class Trust {
  readonly changed = new Signal();
  readonly #folder: string;
  readonly #mask: (text: string, file?: string) => string;
  readonly #records = new ParsedFiles<Stored | undefined>();

  constructor(home: Home, knownSecrets: () => string[]) {
    this.#folder = home.trust;
    this.#mask = (text, file) => maskCredentials(text, knownSecrets(), file);
  }

  /** `followed` is what the user's own pi says of it, for a profile that follows that. */
  async standing(reviewable: Reviewable, followed?: boolean): Promise<'trusted' | 'declined' | 'new' | 'changed'> {
    const record = this.#recordFor(reviewable, followed);
    if (!record) {
      if (!followed) return followed === false ? 'declined' : 'new';
      const { files, digest } = await stateOf(reviewable);
      await this.#write(reviewable, { decision: digest ? 'trusted' : 'own', byPi: true, digest }, files);
      return 'trusted';
    }
    if (record.decision !== 'trusted') return record.decision === 'own' ? 'trusted' : 'declined';
    return (await stateOf(reviewable)).digest === record.digest ? 'trusted' : 'changed';
  }

  /** The digest of the code that was last agreed to. */
  agreedDigest({ id }: Reviewable): string | undefined {
    return this.#read(this.fileOf(id))?.digest;
  }

  /** All of it, or only what has changed if it was trusted as it stood before. */
  async review(reviewable: Reviewable, followed?: boolean): Promise<Review> {
    const { id, kind, title } = reviewable;
    const record = this.#recordFor(reviewable, followed);
    const { files, digest } = await stateOf(reviewable);
    const before = record?.decision === 'trusted' && record.digest !== digest ? record.files : undefined;
    const shown = (name: string, text: string | undefined): string | undefined => text && this.#mask(text, name);

    const code = Object.keys({ ...files, ...(digest && before) }).flatMap((name): ReviewedFile[] => {
      const [old, now] = [before?.[name], files[name]];
      if (old?.digest === now?.digest) return [];
      if (!now) return [{ name, isCode: true, change: 'removed' }];
      const text = shown(name, now.text);
      if (!old) return [{ name, isCode: true, change: before && 'new', text }];
      return [{ name, isCode: true, change: 'changed', text: text && diffOf(shown(name, old.text) ?? '', text) }];
    });
    const prose = Object.entries((digest && !before && reviewable.prose?.()) || {});
    const all = [...code, ...prose.map(([name, { text }]) => ({ name, isCode: false, text: shown(name, text) }))];
    const uninstalled = ((await reviewable.uninstalled?.()) ?? []).map((source) => this.#mask(source));
    return { id, kind, title: this.#mask(title), hasChanged: Boolean(before), files: all, uninstalled, digest };
  }

  /** `seen` is the digest of the code that the user was shown. */
  async decide(reviewable: Reviewable, decision: TrustDecision, seen: string | undefined): Promise<void> {
    const { files, digest } = decision === 'declined' ? { files: {} } : await stateOf(reviewable);
    if (decision !== 'declined' && (digest !== seen || (decision === 'trusted' && !digest))) {
      throw new PierError({
        code: 'conflict',
        message: digest ? 'The code changed while you were looking at it.' : 'It has too many files to follow.',
        hint: digest ? 'Look at it again.' : 'If it is your own, trust it as such.',
      });
    }
    await this.#write(reviewable, { decision, digest }, decision === 'trusted' ? files : {});
  }

  /** For what the user has just typed. */
  async accept(reviewable: Reviewable): Promise<void> {
    await this.decide(reviewable, 'trusted', (await stateOf(reviewable)).digest);
  }

  list(): TrustRecord[] {
    return listFolder(this.#folder)
      .flatMap((file) => this.#read(join(this.#folder, file)) ?? [])
      .map(({ id, kind, title, decision }) => ({ id, kind, title, decision }))
      .sort((a, b) => a.title.localeCompare(b.title));
  }

  forget(id: string): void {
    refuseNewerFile(this.fileOf(id));
    rmSync(this.fileOf(id), { force: true });
    this.changed.emit();
  }

  #recordFor({ id }: Reviewable, followed: boolean | undefined): Stored | undefined {
    const record = this.#read(this.fileOf(id));
    if (!record) refuseNewerFile(this.fileOf(id));
    return record?.byPi && !followed ? undefined : record;
  }

  /** Where the decision about a reviewable is kept. */
  fileOf(id: string): string {
    return join(this.#folder, `${hash('sha256', id).slice(0, 32)}.json`);
  }

  /** A record that cannot be read is no decision. */
  #read(path: string): Stored | undefined {
    return this.#records.read(path, () => readRecord(path, recordSchema));
  }

  async #write(
    { id, kind, title }: Reviewable,
    fields: Pick<Stored, 'decision' | 'byPi' | 'digest'>,
    code: Files,
  ): Promise<void> {
    const files = Object.entries(code).map(([name, { digest, text }]) => [
      name,
      { digest, text: text && this.#mask(text, name) },
    ]);
    const record = { id, kind, title: this.#mask(title), ...fields, files: Object.fromEntries(files) };
    await writeRecord(this.fileOf(id), record, 2);
    this.changed.emit();
  }
}
