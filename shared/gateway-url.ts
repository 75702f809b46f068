import { z } from 'zod';

export const URL_PLACEHOLDER = /\{(\w+)\}/g;

export const baseUrlSchema = z
  .string({ error: ({ input }) => (input === undefined ? 'is required' : 'must be a web address') })
  .refine((url) => !url.match(URL_PLACEHOLDER), { error: 'has a part in braces that is yours to fill in', abort: true })
  .pipe(
    z.url({
      protocol: /^https?$/,
      abort: true,
      error: ({ input }) => (input ? 'must be a web address that starts with https:// or http://' : 'is required'),
    }),
  )
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user name or password; give the key separately')
  .refine((url) => !/[?#]/.test(url), 'must not hold a query or a fragment; give the key separately');

/** pi appends these itself, but they are part of the URL that most gateways' pages show. */
export function withoutEndpoint(url: string): string {
  return url.replace(/(?<!\/)\/(chat\/completions|responses|v1\/messages|(?<=\/v\d\w*\/)models)\/*$/, '');
}

const PRIVATE_HOST = /^((.+\.)?localhost|\[::1\]|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

/** Plain HTTP is assumed only where the key would not cross the internet. */
export function withScheme(typed: string): string {
  const url = typed.trim();
  if (url === '' || url.includes('://')) return url;
  return `${PRIVATE_HOST.test(URL.parse(`http://${url}`)?.hostname ?? '') ? 'http' : 'https'}://${url}`;
}

/** `https://llm.acme.com/v1` gives `acme`. */
export function nameFromUrl(url: string): string {
  const host = URL.parse(withScheme(url))?.hostname ?? '';
  if (PRIVATE_HOST.test(host)) return 'local';
  const labels = host.split('.').slice(0, host.includes('.') ? -1 : undefined);
  return labels.findLast((label) => /^[a-z][\w-]*$/.test(label) && !/^(co|com|org|net|ac)$/.test(label)) ?? 'gateway';
}
