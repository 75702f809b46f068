import { create } from 'zustand';
import { type BundleReview, type DownloadProgress, type ImportResult, MAX_BUNDLE_BYTES } from '../../shared/bundle.ts';
import { type ImportOffer, importPlace, isPierLink, urlInLink } from '../../shared/import-offer.ts';
import type { ImportSource } from '../../shared/methods/bundles.ts';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { goTo, pier } from '../pier.ts';
import { base64Of } from '../prompt/attach.ts';
import { folderName } from '../ui/format.ts';
import { hostOf } from './origins.ts';

/** A download that the user has yet to ask for, or to ask for again. A refresh names its bundle. */
export interface Download {
  url: string;
  bundle?: string;
  isFromLink?: boolean;
}

export type Stage =
  | { at: 'start'; problem?: Problem }
  | { at: 'download'; download: Download; problem?: Problem }
  | { at: 'reading'; label: string; progress?: DownloadProgress; cancel(): void }
  | { at: 'review'; review: BundleReview };

/** The import in hand, which waits while the user looks at other pages, and how the last one ended. */
export const useImportFlow = create<{ stage: Stage; result?: ImportResult }>(() => ({ stage: { at: 'start' } }));

type Read = (options: { signal: AbortSignal; onUpdate(progress: DownloadProgress): void }) => Promise<BundleReview>;

const discard = ({ id }: BundleReview): void => void pier.call('bundles.discard', { review: id });

/** Whatever was in hand is given up. */
function enter(next: Stage): void {
  const { stage } = useImportFlow.getState();
  if (stage.at === 'reading') stage.cancel();
  if (stage.at === 'review') discard(stage.review);
  useImportFlow.setState({ stage: next });
}

function show(stage: Stage): void {
  enter(stage);
  goTo(importPlace());
}

async function read(label: string, call: Read, from: Stage & { at: 'start' | 'download' }): Promise<void> {
  const canceller = new AbortController();
  const { signal } = canceller;
  const move = (stage: Stage): void => void (signal.aborted || useImportFlow.setState({ stage }));
  const cancel = (): void => {
    move(from);
    canceller.abort();
  };
  show({ at: 'reading', label, cancel });
  try {
    const review = await call({ signal, onUpdate: (progress) => move({ at: 'reading', label, cancel, progress }) });
    if (signal.aborted) discard(review);
    move({ at: 'review', review });
  } catch (error) {
    move({ ...from, problem: problemOf(error) });
  }
}

function readSource(name: string, source: ImportSource | Promise<ImportSource>): void {
  const call: Read = async (options) => pier.call('bundles.open', { source: await source }, options);
  void read(`Reading ${name}`, call, { at: 'start' });
}

export function cancelImport(): void {
  enter({ at: 'start' });
}

export function finishImport(result: ImportResult): void {
  useImportFlow.setState({ stage: { at: 'start' }, result });
  goTo({ section: 'bundles', id: result.bundle });
}

export function dismissResult(bundle: string): void {
  if (useImportFlow.getState().result?.bundle === bundle) useImportFlow.setState({ result: undefined });
}

export function startDownload(download: Download, credential?: string): void {
  const { url, bundle } = download;
  const call: Read = (options) =>
    bundle
      ? pier.call('bundles.refresh', { bundle, credential }, options)
      : pier.call('bundles.open', { source: { url, credential } }, options);
  void read(`Downloading from ${hostOf(url)}`, call, { at: 'download', download: { url, bundle } });
}

export function showReview(review: BundleReview): void {
  show({ at: 'review', review });
}

/** For a refresh that was refused for its credential. */
export function askForCredential(download: Download, problem: Problem): void {
  show({ at: 'download', download, problem });
}

/** JSON or a provider's link is read at once. For a download, the user first sees its host. */
export function importText(pasted: string): void {
  const text = pasted.trim();
  if (/^https?:\/\/\S+$/i.test(text)) return show({ at: 'download', download: { url: text } });
  // Most likely an address without its scheme. Reading it would only empty the field in which it can be corrected.
  if (/^[^\s{:]+(:\d+\S*)?$/.test(text)) {
    const hint = 'A URL starts with https://. For something on this machine, choose its file or folder.';
    return show({ at: 'start', problem: { code: 'invalid', message: 'That is not a URL, a link or JSON.', hint } });
  }
  if (!isPierLink(text)) return readSource('what you pasted', { text });
  const url = urlInLink(text);
  if (url) return show({ at: 'download', download: { url, isFromLink: true } });
  const hint = 'Pier opens only links such as `pier://import?url=https://…`. Ask its sender for another.';
  show({ at: 'start', problem: { code: 'invalid', message: 'That link names no bundle to download.', hint } });
}

export function importOffer(offer: ImportOffer): void {
  if ('path' in offer) readSource(folderName(offer.path), offer);
  else importText(offer.link);
}

/** For a file that is not on disk, such as one dragged out of a browser or a mail. */
async function contentOf(file: File): Promise<ImportSource> {
  if (file.size <= MAX_BUNDLE_BYTES) return { base64: await base64Of(file), name: file.name };
  const message = `${file.name} is larger than ${MAX_BUNDLE_BYTES / 2 ** 20} MB.`;
  throw new PierError({ code: 'invalid', message, hint: 'Check that it is the right file.' });
}

export function importFiles([file, ...others]: File[]): void {
  if (!file || others.length > 0) {
    const hint = 'Drop one file, or the folder that holds them.';
    return show({ at: 'start', problem: { code: 'invalid', message: 'Pier imports one thing at a time.', hint } });
  }
  const path = window.pathOfFile(file);
  readSource(file.name, path ? { path } : contentOf(file));
}

export async function chooseImport(what: 'desktop.chooseFile' | 'desktop.chooseFolder'): Promise<void> {
  const path = await pier.call(what, {});
  if (path) importOffer({ path });
}
