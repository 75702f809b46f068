import type { Place } from './place.ts';

export const LINK_SCHEME = 'pier';

/** What the quick prompt or the system hands to the manager's import page. */
export type ImportOffer = { path: string } | { link: string };

/** The page that adds a bundle. With an offer, it starts on that. */
export function importPlace(offer?: ImportOffer): Place {
  return { section: 'bundles', id: `+${new URLSearchParams(offer)}` };
}

export function offerAt(id: string | undefined): ImportOffer | undefined {
  const fields = new URLSearchParams(id?.startsWith('+') ? id.slice(1) : '');
  const [path, link] = [fields.get('path'), fields.get('link')];
  return path ? { path } : link ? { link } : undefined;
}

export function isPierLink(text: string): boolean {
  return text.toLowerCase().startsWith(`${LINK_SCHEME}:`);
}

/** Any web page can send a link, so it can name a download and nothing else: no file, profile or credential. */
export function urlInLink(text: string): string | undefined {
  const link = URL.parse(text);
  if (!link || !/^\/*import\/?$/i.test(link.host + link.pathname)) return undefined;
  const url = URL.parse(link.searchParams.get('url') ?? '');
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined;
}
