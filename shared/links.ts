const MAIL_FIELDS = ['to', 'cc', 'bcc', 'subject', 'body'];

/** A model may write any link. Only these kinds open, and only outside Pier. */
export function isSafeLink(url: string): boolean {
  if (!/^(https?:\/\/|mailto:)/i.test(url) || !URL.canParse(url)) return false;
  const { protocol, searchParams } = new URL(url);
  // Some mail programs take `attach=` as a file of the user's to send along.
  return protocol !== 'mailto:' || [...searchParams.keys()].every((name) => MAIL_FIELDS.includes(name.toLowerCase()));
}

/** Whether nobody on the way can read or change what comes from there: https, or http within this machine. */
export function isProtectedUrl(url: string): boolean {
  const { protocol, hostname = '' } = URL.parse(url) ?? {};
  return protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}

export const originOf = (url: unknown): string => URL.parse(String(url))?.origin ?? '';
