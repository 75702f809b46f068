import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { QUICK_BOX } from '../../shared/conversation.ts';
import { isBlank, type Prompt, textPrompt } from '../../shared/prompt.ts';
import { draftSchema } from '../../shared/prompt-schema.ts';
import type { Foundation } from '../core.ts';
import { FORMAT, isNewerFile, listFolder, readRecord, refuseNewerFile, writeText } from '../home/files.ts';
import { coalesced, Serial } from '../platform/async.ts';
import { jsonPieces } from '../platform/json-pieces.ts';

const SAVE_AFTER_MS = 300;

type Parts = Pick<Foundation, 'home' | 'disk' | 'log' | 'profiles' | 'conversations' | 'quick'>;

/** What is typed and not yet sent, by prompt box. */
export class Drafts {
  readonly #parts: Parts;
  /** As they are stored. */
  readonly #drafts = new Map<string, Prompt & { format: number }>();
  /** The boxes whose file is a newer Pier's. What is typed in them stays in memory. */
  readonly #refused = new Set<string>();
  readonly #waiting: (() => void)[] = [];
  readonly #unsaved = new Set<string>();
  readonly #saves = new Serial();
  readonly #saveSoon = coalesced(() => {
    const waiting = this.#waiting.splice(0);
    void this.flush().then(() => {
      for (const resolve of waiting) resolve();
    });
  }, SAVE_AFTER_MS);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  read(box: string): Prompt {
    const draft = this.#drafts.get(box);
    if (draft || isNewerFile(this.#path(box))) return draft ?? textPrompt('');
    return readRecord(this.#path(box), draftSchema) ?? textPrompt('');
  }

  write(box: string, draft: Prompt): void {
    if (!this.#drafts.has(box) && isNewerFile(this.#path(box))) this.#refused.add(box);
    this.#drafts.set(box, { format: FORMAT, ...draft });
    if (!this.#refused.has(box)) this.#unsaved.add(box);
    this.#saveSoon();
  }

  /** Call straight after a write. */
  async whenSaved(box: string): Promise<void> {
    if (this.#refused.has(box)) refuseNewerFile(this.#path(box));
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** Saves the drafts whose box still exists, and deletes the others. */
  close(exists: (box: string) => boolean): Promise<void> {
    const stored = listFolder(this.#parts.home.drafts).map((name) => basename(name, '.json'));
    for (const box of [...stored, ...this.#unsaved]) if (!exists(box)) this.write(box, textPrompt(''));
    return this.flush();
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  flush(): Promise<void> {
    return this.#saves.run(async () => {
      for (const box of [...this.#unsaved]) {
        this.#unsaved.delete(box);
        await this.#store(box).catch((error) => {
          this.#unsaved.add(box);
          this.#parts.log(error);
          this.#parts.disk.retryLater(this.#saveSoon);
        });
      }
    });
  }

  async #store(box: string): Promise<void> {
    const draft = this.read(box);
    if (!isBlank(draft) && this.#mayBeKept(box)) await writeText(this.#path(box), jsonPieces(draft));
    else rmSync(this.#path(box), { force: true });
  }

  /** A profile that keeps no conversations keeps no drafts either. */
  #mayBeKept(box: string): boolean {
    const { profiles, conversations, quick } = this.#parts;
    const id = box === QUICK_BOX ? quick.state.conversation : box;
    const profile = conversations.open.find((open) => open.id === id)?.profile || quick.state.target.profile;
    return profiles.view(profile).history;
  }

  #path(box: string): string {
    return join(this.#parts.home.drafts, `${box}.json`);
  }
}
