import type { ConversationSummary } from '../../shared/conversation.ts';
import type { ListChange } from './search/indexer.ts';

interface Listed {
  path: string;
  summary: ConversationSummary;
}

function pinnedThenNewest(a: ConversationSummary, b: ConversationSummary): number {
  return Number(b.isPinned ?? false) - Number(a.isPinned ?? false) || b.updatedAt - a.updatedAt;
}

/** The main process's copy of the index's list, so that showing it asks nothing of the worker. */
export class ConversationList {
  /** By id and then by path, since a file may have been copied by hand into a second profile. */
  readonly #files = new Map<string, Map<string, ConversationSummary>>();
  readonly #ids = new Map<string, string>();
  #sorted: ConversationSummary[] | undefined;

  apply({ listings, isWhole }: ListChange): void {
    if (isWhole) for (const map of [this.#files, this.#ids]) map.clear();
    for (const [path, summary] of listings) {
      const id = summary?.id ?? this.#ids.get(path) ?? '';
      const copies = this.#files.get(id) ?? new Map();
      if (summary) {
        this.#files.set(id, copies.set(path, summary));
        this.#ids.set(path, id);
      } else {
        copies.delete(path);
        this.#ids.delete(path);
        if (copies.size === 0) this.#files.delete(id);
      }
    }
    this.#sorted = undefined;
  }

  find(id: string): Listed | undefined {
    const [first] = this.#files.get(id) ?? [];
    return first && { path: first[0], summary: first[1] };
  }

  /** A conversation in use has a fresher state and time than its file, but knows neither its title nor its pin. */
  describe(open: ConversationSummary): ConversationSummary {
    const stored = this.find(open.id)?.summary;
    return stored ? { ...open, ...stored, state: open.state, updatedAt: open.updatedAt } : open;
  }

  /** All that are pinned or in use, and the newest `limit` of the rest. */
  first(limit: number, open: ConversationSummary[]): ConversationSummary[] {
    this.#sorted ??= [...this.#files.keys()].flatMap((id) => this.find(id)?.summary ?? []).sort(pinnedThenNewest);
    const pinned = this.#sorted.findIndex(({ isPinned }) => !isPinned);
    const inUse = new Set(open.map(({ id }) => id));
    const stored = this.#sorted.slice(0, pinned === -1 ? undefined : pinned + limit).filter(({ id }) => !inUse.has(id));
    return [...open.map((summary) => this.describe(summary)), ...stored].sort(pinnedThenNewest);
  }
}
