import { isPlainSetting } from '../../shared/credentials.ts';
import { maskCredentials } from '../trust/mask.ts';
import { LEASE_PREFIX } from './broker.ts';
import { MASK, redact } from './redact.ts';

const LEASE = new RegExp(String.raw`${LEASE_PREFIX}\w+`, 'g');
const URLS = /\b([a-z][a-z\d+-]{1,20}:\/\/)([^\s"<>“”`]+)/gi;
/** A proxy is often written with no scheme. */
const BARE_LOGIN = /(?<![^\s"'=(“])(?!npm:|git:)[^\s/:@"'=(“]+:[^\s/]+@(?=[\w[])/g;
/** People leave a password's `/` or `@` unescaped, but digits and a slash after a colon are a port. */
const LOGIN = /^(?:[^/:]*:(?!\d+\/).*|[^/]*)@/;
const AUTHORIZATION = /\b(Bearer|Basic) +[\w+/.~=-]{8,}/g;

/** Webhooks and hosted MCP servers have their token in the path. */
const maskLongIds = (path: string): string =>
  path.replace(/(?<=\/)[\w=:+%~-]{20,}/g, (segment) => (/\d|[A-Z]/.test(segment) ? MASK : segment));

function maskUrl(whole: string, scheme: string, rest: string): string {
  if (scheme === 'file://') return whole;
  const [, place = '', parameters = '', after = ''] =
    /^([^?#]*)(.*?)([.,;:)']{0,3})$/.exec(rest.replace(LOGIN, `${MASK}@`)) ?? [];
  const masked = parameters.replace(/([?#&](?:[\w.-]{1,40}=)?)([^#&]+)/g, (pair, name, value) =>
    isPlainSetting(value) ? pair : name + MASK,
  );
  return scheme + maskLongIds(place) + masked + after;
}

/** For text that leaves Pier: masks the secrets in use, and whatever stands where a secret could. */
export function scrub(text: string, known: string[]): string {
  const masked = redact(text, known)
    .replace(LEASE, MASK)
    .replace(URLS, maskUrl)
    .replace(BARE_LOGIN, `${MASK}@`)
    .replace(AUTHORIZATION, `$1 ${MASK}`);
  return maskCredentials(masked, []);
}
