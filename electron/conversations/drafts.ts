import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { draftSchema, isBlank, type Prompt, textPrompt } from '../../shared/prompt.ts';
import type { Core } from '../core.ts';
import { listFolder, readText, writeText } from '../home/files.ts';
import { coalesced, Serial } from '../platform/async.ts';
import { parseJsonLine } from '../platform/lines.ts';

const SAVE_AFTER_MS = 300;

/** What is typed and not yet sent, by prompt box. */
export class Drafts {
  readonly #parts: Pick<Core, 'home' | 'log'>;
  readonly #drafts = new Map<string, Prompt>();
  /** With whether each may be written to disk. */
  readonly #unsaved = new Map<string, () => boolean>();
  readonly #saves = new Serial();
  readonly #saveSoon = coalesced(() => void this.#save(), SAVE_AFTER_MS);

  constructor(parts: Pick<Core, 'home' | 'log'>) {
    this.#parts = parts;
  }

  read(box: string): Prompt {
    return (
      this.#drafts.get(box) ??
      draftSchema.safeParse(parseJsonLine(readText(this.#path(box)) ?? '')).data ??
      textPrompt('')
    );
  }

  write(box: string, draft: Prompt, mayBeKept: () => boolean): void {
    this.#drafts.set(box, draft);
    this.#unsaved.set(box, mayBeKept);
    this.#saveSoon();
  }

  /** Saves the drafts whose box still exists, and deletes the others. */
  close(exists: (box: string) => boolean): Promise<void> {
    const stored = listFolder(this.#parts.home.drafts).map((name) => basename(name, '.json'));
    for (const box of [...stored, ...this.#unsaved.keys()]) if (!exists(box)) this.#unsaved.set(box, () => false);
    return this.#save();
  }

  #save(): Promise<void> {
    return this.#saves
      .run(async () => {
        for (const [box, mayBeKept] of this.#unsaved) {
          this.#unsaved.delete(box);
          const draft = this.read(box);
          if (!isBlank(draft) && mayBeKept()) await writeText(this.#path(box), JSON.stringify(draft));
          else rmSync(this.#path(box), { force: true });
        }
      })
      .catch(this.#parts.log);
  }

  #path(box: string): string {
    return join(this.#parts.home.drafts, `${box}.json`);
  }
}
