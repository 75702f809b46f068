import type { ExportReport, ProfileExportFormat } from '../../shared/exports.ts';
import type { Core } from '../core.ts';
import { renderBundle } from './bundle-zip.ts';
import { renderPaperclip } from './paperclip.ts';
import { Scrubber } from './scrubber.ts';
import { readStoredProfile } from './stored-profile.ts';

const ENDINGS: Record<ProfileExportFormat, string> = {
  bundle: 'pier.zip',
  paperclip: 'paperclip.json',
};

/** A profile in a form that holds no secret. */
export async function renderExport(
  core: Core,
  name: string,
  format: ProfileExportFormat,
): Promise<ExportReport & { fileName: string; bytes: Buffer }> {
  const stored = readStoredProfile(core, name);
  const scrubber = await Scrubber.for(core, stored);
  const content = await { bundle: renderBundle, paperclip: renderPaperclip }[format](stored, scrubber);
  return { ...scrubber.report, fileName: `${name}.${ENDINGS[format]}`, bytes: Buffer.from(content) };
}
