export const MAX_ROWS = 100;

export interface Option {
  label: string;
  detail?: string;
  isCurrent?: boolean;
  choose(): Promise<unknown>;
}

/** The options that hold every word, best first: `gpt-4o` must not lose to an earlier `gpt-4o-mini`. */
export function search(options: Option[], typed: string): Option[] {
  const query = typed.trim().toLowerCase();
  if (!query) {
    // Enter with nothing typed must keep the current choice, so that is never cut off.
    const beyondCut = options.slice(MAX_ROWS).filter((option) => option.isCurrent);
    return [...new Set([...beyondCut, ...options])];
  }
  const holdsAll = (text: string): boolean => query.split(' ').every((word) => text.toLowerCase().includes(word));
  const tiers = [
    ({ label }: Option) => label.toLowerCase() === query,
    ({ label }: Option) => label.toLowerCase().startsWith(query),
    ({ label }: Option) => holdsAll(label),
    ({ label, detail }: Option) => holdsAll(`${label} ${detail ?? ''}`),
  ];
  return [...new Set(tiers.flatMap((tier) => options.filter(tier)))];
}
