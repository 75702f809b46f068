import valid from 'semver/functions/valid.js';
import { z } from 'zod';
import { isProtectedUrl } from '../../shared/links.ts';
import { PierError } from '../../shared/problem.ts';
import type { Release } from '../../shared/settings.ts';
import { tryParseObject } from '../platform/json.ts';
import { readWhole } from '../platform/read-whole.ts';
import { describeUpstreamFault, ForeignRedirect, type SendUpstream } from '../secrets/upstream.ts';

const MAX_BYTES = 1024 * 1024;
const PATIENCE_MS = 15_000;
const TRY_LATER = 'Try again later. If it lasts, look for a new version where you got Pier.';

/** Chromium's own would tell of the user's system and language. */
const HEADERS = { accept: 'application/json', 'accept-language': '*', 'user-agent': 'Pier' };

export const releaseSchema = z.object({
  version: z
    .string()
    .transform((tag) => valid(tag))
    .pipe(z.string()),
  url: z.string().refine(isProtectedUrl),
});

function fault({ host }: URL, what: string): PierError {
  return new PierError({ code: 'unreachable', message: `The release feed at ${host} ${what}.`, hint: TRY_LATER });
}

async function fetchText(send: SendUpstream, url: URL, patienceMs: number): Promise<string> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patienceMs);
  try {
    const { status, body } = await send({ url, method: 'GET', headers: HEADERS, signal: stop.signal });
    if (status !== 200)
      throw fault(url, status === 404 ? 'has no release (404)' : `answered with the status ${status}`);
    const bytes = await readWhole(body, MAX_BYTES);
    if (!bytes) throw fault(url, 'sent more than 1 MB');
    return bytes.toString();
  } catch (error) {
    if (error instanceof PierError) throw error;
    if (stop.signal.aborted) throw fault(url, `took more than ${patienceMs / 1000} seconds`);
    if (error instanceof ForeignRedirect) throw fault(url, `redirects to ${error.location.origin}`);
    const owner = { id: '', label: 'the release feed', place: { section: 'settings' } } as const;
    throw new PierError({
      ...describeUpstreamFault(owner, url.origin, error),
      hint: 'Check your network, or try again later.',
    });
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** A feed answers as GitHub does for a repository's latest release. */
export async function readFeed(send: SendUpstream, feed: string, patienceMs: number = PATIENCE_MS): Promise<Release> {
  if (!isProtectedUrl(feed)) {
    const hint = 'Correct `PIER_RELEASE_FEED` if you set it, or tell whoever built this Pier.';
    throw new PierError({ code: 'invalid', message: 'The release feed is not an https address.', hint });
  }
  const url = new URL(feed);
  const answer = tryParseObject(await fetchText(send, url, patienceMs));
  if (!answer) throw fault(url, 'did not send a release as JSON');
  const release = releaseSchema.safeParse({ version: answer.tag_name, url: answer.html_url });
  if (release.success) return release.data;
  const lacksVersion = release.error.issues[0]?.path[0] === 'version';
  throw fault(url, lacksVersion ? 'has no version in “tag_name”' : 'has no https link in “html_url”');
}
