import type { DownloadProgress } from '../../shared/bundle.ts';
import { isProtectedUrl } from '../../shared/links.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import {
  describeUpstreamFault,
  ForeignRedirect,
  type SendUpstream,
  type UpstreamResponse,
} from '../secrets/upstream.ts';
import { maskCredentials } from '../trust/mask.ts';
import { LIMITS, requireSize } from './readers/limits.ts';

const STALL_MS = 30_000;
const PROGRESS_EVERY_MS = 100;
const MAX_REDIRECTS = 10;
const WEB_PAGE = /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|script|!--)/i;

export interface Address {
  url: URL;
  /** A whole Authorization value. */
  authorization?: string;
}

export interface DownloadJob {
  signal: AbortSignal;
  onProgress(progress: DownloadProgress): void;
  stallMs?: number;
}

const refuse = (code: Problem['code'], message: string, hint: string, field?: string): PierError =>
  new PierError({ code, message, hint, field });

function authorizationOf(credential: string): string {
  if (/^(Bearer|Basic|Token) /i.test(credential)) return credential;
  return credential.includes(':') ? `Basic ${Buffer.from(credential).toString('base64')}` : `Bearer ${credential}`;
}

/** A user name and password in the URL become its credential. */
export function addressOf(text: string, credential: string | undefined): Address {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw refuse('invalid', 'That is not a web address.', 'Enter one that starts with https://.', 'url');
  if (!isProtectedUrl(url.href))
    throw refuse(
      'invalid',
      `Others could read or change what comes from ${url.host} over plain http.`,
      'Use its https:// address.',
      'url',
    );
  const login = url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined;
  Object.assign(url, { username: '', password: '', hash: '' });
  const given = credential ?? login;
  return { url, authorization: given && authorizationOf(given) };
}

/** Without its query and whatever in its path could be a token, since a link is often its own password. */
export function labelOf({ origin, pathname }: URL): string {
  const isTokenLike = (run: string): boolean => /[A-Za-z\d]{16}|^[\da-f-]{32,}$/.test(run) && /\d/.test(run);
  return (
    origin +
    maskCredentials(pathname.replaceAll('/', ' '), [])
      .replaceAll(' ', '/')
      .replace(/[\w%=~+-]{16,}/g, (run) => (isTokenLike(run) ? '…' : run))
  );
}

function statusProblem(status: number, { host }: URL, wasSent: boolean): PierError {
  const signIn = 'or download the file in your browser and import that.';
  if (status === 401 && wasSent)
    return refuse(
      'key',
      `${host} did not accept the credential (401).`,
      'It may have expired. Enter a new one.',
      'credential',
    );
  if (status === 401)
    return refuse(
      'key',
      `${host} asks for a credential (401).`,
      `Enter a token or user:password, ${signIn}`,
      'credential',
    );
  if (status === 403) {
    const hint = wasSent
      ? 'Enter a credential that may read it.'
      : `The link may have expired. Get a new one, enter a credential, ${signIn}`;
    return refuse('forbidden', `${host} does not allow this download (403).`, hint, 'credential');
  }
  if (status === 404 || status === 410)
    return refuse('not_found', `${host} has nothing at that address (${status}).`, 'Check the URL.', 'url');
  return refuse('unreachable', `${host} answered with the status ${status}.`, 'Try again later.');
}

/** The credential goes only to the origin that it was given for. */
async function follow(send: SendUpstream, address: Address, signal: AbortSignal): Promise<UpstreamResponse> {
  let { url } = address;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const authorization = url.origin === address.url.origin ? address.authorization : undefined;
    try {
      const response = await send({ url, method: 'GET', headers: authorization ? { authorization } : {}, signal });
      if (response.status !== 200) throw statusProblem(response.status, url, Boolean(authorization));
      return response;
    } catch (error) {
      if (!(error instanceof ForeignRedirect)) throw error;
      const next = error.location;
      if (!isProtectedUrl(next.href) || (url.protocol === 'https:' && next.protocol !== 'https:'))
        throw refuse(
          'forbidden',
          `${url.host} redirects to ${next.protocol}//${next.host}, which is not https.`,
          'Ask for an https link.',
        );
      url = Object.assign(next, { username: '', password: '' });
    }
  }
  throw refuse('unreachable', `${address.url.host} redirects more than ${MAX_REDIRECTS} times.`, 'Check the URL.');
}

export async function download(send: SendUpstream, address: Address, job: DownloadJob): Promise<Buffer> {
  const { signal, onProgress, stallMs = STALL_MS } = job;
  const { host, origin } = address.url;
  const stop = new AbortController();
  const stall = setTimeout(() => stop.abort(), stallMs);
  const chunks: Uint8Array[] = [];
  try {
    onProgress({ received: 0 });
    const { headers, body } = await follow(send, address, AbortSignal.any([signal, stop.signal]));
    const total = (!headers['content-encoding'] && Number(headers['content-length'])) || undefined;
    requireSize('The download', total ?? 0, LIMITS.archiveBytes);
    let [received, toldAt] = [0, 0];
    for await (const chunk of body) {
      stall.refresh();
      chunks.push(chunk);
      received += chunk.length;
      requireSize('The download', received, LIMITS.archiveBytes);
      if (Date.now() - toldAt < PROGRESS_EVERY_MS) continue;
      toldAt = Date.now();
      onProgress({ received, total });
    }
  } catch (error) {
    if (signal.aborted) throw refuse('unreachable', 'The download was cancelled.', 'Nothing was imported.');
    if (stop.signal.aborted)
      throw refuse(
        'timed_out',
        `${host} sent nothing for ${stallMs / 1000} seconds.`,
        'Check your network, and try again.',
      );
    if (error instanceof PierError) throw error;
    if (chunks.length > 0) throw refuse('unreachable', `The download from ${host} broke off.`, 'Try again.');
    throw new PierError(
      describeUpstreamFault({ id: '', label: 'the bundle', place: { section: 'bundles' } }, origin, error),
    );
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
  const bytes = Buffer.concat(chunks);
  if (WEB_PAGE.test(bytes.toString('utf8', 0, 1024))) {
    const hint = 'Enter a credential, or download the file in your browser and import that.';
    throw refuse('key', `${host} sent a web page, probably for signing in, and not a bundle.`, hint, 'credential');
  }
  return bytes;
}
