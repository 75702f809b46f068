import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { ImportSource } from '../../shared/methods/bundles.ts';
import { PierError } from '../../shared/problem.ts';
import { expandTilde } from '../platform/paths.ts';
import { maskCredentials } from '../trust/mask.ts';
import { type Address, addressOf, type DownloadJob, download, labelOf } from './download.ts';
import { offerOf } from './offer.ts';
import type { Opened, Parts } from './plan.ts';
import { type BundleSource, readBundle } from './read-bundle.ts';
import type { BundleRecord } from './records.ts';

export type Fetched = Pick<Opened, 'offer' | 'origin' | 'address'>;

async function locate(
  { send }: Parts,
  source: ImportSource,
  job: DownloadJob,
): Promise<Omit<Fetched, 'offer'> & { content: BundleSource }> {
  if ('url' in source) {
    const address: Address = addressOf(source.url, source.credential);
    const label = labelOf(address.url);
    const name = label.split('/').findLast((part) => /^[\w%.-]+$/.test(part)) ?? 'The download';
    return { address, origin: { kind: 'url', label }, content: { bytes: await download(send, address, job), name } };
  }
  if ('path' in source) {
    const path = expandTilde(source.path);
    if (isAbsolute(path)) return { origin: { kind: 'path', label: path }, content: { path } };
    throw new PierError({
      code: 'invalid',
      message: 'That is not a full path.',
      hint: 'Give the whole of it.',
      field: 'path',
    });
  }
  if ('text' in source)
    return { origin: { kind: 'given', label: 'Pasted text' }, content: { bytes: Buffer.from(source.text) } };
  const name = source.name && maskCredentials(source.name, []);
  return {
    origin: { kind: 'given', label: name || 'Piped in' },
    content: { bytes: Buffer.from(source.base64, 'base64'), name },
  };
}

export async function fetchOffer(parts: Parts, source: ImportSource, job: DownloadJob): Promise<Fetched> {
  const { content, ...place } = await locate(parts, source, job);
  const knowledge = { catalogue: parts.gatewayDesk.catalogue, checker: parts.gateways.checker };
  return { ...place, offer: await offerOf(await readBundle(content, knowledge), knowledge) };
}

/** Where a bundle came from. An account's name ends in its origin, so no edit of the record sends a credential elsewhere. */
export async function sourceAgain(
  { keychain }: Parts,
  { origin, accounts }: BundleRecord,
  typed?: string,
): Promise<ImportSource> {
  if (origin.kind === 'path' && existsSync(origin.label)) return { path: origin.label };
  const url = origin.kind === 'url' && (accounts.url ? await keychain.readForCertain(accounts.url) : origin.label);
  if (!url) {
    const message = {
      path: `${origin.label} is no longer there.`,
      url: 'Its whole URL is not in the system keychain.',
      given: 'It came from no file or URL that Pier could read again.',
    }[origin.kind];
    throw new PierError({ code: 'not_found', message, hint: 'Import its newer download, which updates it in place.' });
  }
  const isBound = accounts.credential?.endsWith(`@${URL.parse(url)?.origin}`);
  return { url, credential: typed ?? (isBound ? await keychain.readForCertain(accounts.credential ?? '') : undefined) };
}
