export const MAX_ROWS = 100;

export interface Option {
  label: string;
  detail?: string;
  isCurrent?: boolean;
  choose(): Promise<unknown>;
}

type Searchable = Omit<Option, 'choose'>;

/** The options that hold every word, best first: `gpt-4o` must not lose to an earlier `gpt-4o-mini`. */
export function search<Entry extends Searchable>(options: Entry[], typed: string): Entry[] {
  const query = typed.trim().toLowerCase();
  if (!query) {
    // Enter with nothing typed must keep the current choice, so that is never cut off.
    const beyondCut = options.slice(MAX_ROWS).filter((option) => option.isCurrent);
    return [...new Set([...beyondCut, ...options])];
  }
  const words = query.split(' ');
  const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
  const tiers = Object.groupBy(options, (option) => {
    const label = option.label.toLowerCase();
    if (label.startsWith(query)) return label === query ? 'exact' : 'start';
    if (holdsAll(label)) return 'label';
    return holdsAll(`${label} ${option.detail?.toLowerCase() ?? ''}`) ? 'detail' : 'none';
  });
  return [tiers.exact, tiers.start, tiers.label, tiers.detail].flatMap((tier) => tier ?? []);
}
