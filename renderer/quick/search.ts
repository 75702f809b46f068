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
  const holdsAll = (text: string): boolean => query.split(' ').every((word) => text.toLowerCase().includes(word));
  const tiers = [
    ({ label }: Searchable) => label.toLowerCase() === query,
    ({ label }: Searchable) => label.toLowerCase().startsWith(query),
    ({ label }: Searchable) => holdsAll(label),
    ({ label, detail }: Searchable) => holdsAll(`${label} ${detail ?? ''}`),
  ];
  return [...new Set(tiers.flatMap((tier) => options.filter(tier)))];
}
