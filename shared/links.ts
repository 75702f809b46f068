/** A model may write any link. Only these kinds open, and only outside Pier. */
export function isSafeLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url) && URL.canParse(url);
}
