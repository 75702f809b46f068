import type { ExportReport, ProfileExportFormat } from '../../shared/exports.ts';
import type { Core } from '../core.ts';
import { renderLaunchJson } from '../guard/launch-json.ts';
import { paperclipHeartbeat } from '../schedules/exported.ts';
import { scheduleNames } from '../schedules/store.ts';
import { renderBundle } from './bundle-zip.ts';
import { renderPaperclip } from './paperclip.ts';
import { Scrubber } from './scrubber.ts';
import { readStoredProfile } from './stored-profile.ts';

const ENDINGS: Record<ProfileExportFormat, string> = {
  bundle: 'pier.zip',
  paperclip: 'paperclip.json',
  launch: 'launch.json',
};

/** A profile in a form that holds no secret. */
export async function renderExport(
  core: Core,
  name: string,
  format: ProfileExportFormat,
): Promise<ExportReport & { fileName: string; bytes: Buffer }> {
  const fileName = `${name}.${ENDINGS[format]}`;
  if (format === 'launch')
    return {
      variables: [],
      notes: [],
      fileName,
      bytes: Buffer.from(renderLaunchJson(core.profiles.get(name), core.home)),
    };
  const stored = readStoredProfile(core, name);
  const scrubber = await Scrubber.for(core, stored);
  if (format === 'bundle' && scheduleNames(core.home, name).length > 0) scrubber.note('Its schedules are left out.');
  const content =
    format === 'bundle'
      ? await renderBundle(stored, scrubber)
      : renderPaperclip(stored, scrubber, paperclipHeartbeat(core.home, name));
  return { ...scrubber.report, fileName, bytes: Buffer.from(content) };
}
