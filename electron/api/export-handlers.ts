import type { ProjectPlan, RenderedExport, SavedExport } from '../../shared/exports.ts';
import type { exportMethods } from '../../shared/methods/exports.ts';
import type { Core } from '../core.ts';
import { keyOwners, renderAgentDir } from '../exports/agent-dir.ts';
import { writePrivateFolder } from '../exports/private-folder.ts';
import { ProjectInstall } from '../exports/project-install.ts';
import { renderExport } from '../exports/render-export.ts';
import { readStoredProfile } from '../exports/stored-profile.ts';
import { writeText } from '../home/files.ts';
import { forEachInSlices } from '../platform/breathe.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function exportHandlers(core: Core, desktop: Desktop): Pick<Handlers, keyof typeof exportMethods> {
  const installOf = async ({ bundle, folder }: { bundle: string; folder: string }): Promise<ProjectInstall> =>
    ProjectInstall.prepare(folder, bundle, await core.bundles.original(bundle));
  return {
    async 'exports.render'({ profile, format }): Promise<RenderedExport> {
      const { bytes, ...rest } = await renderExport(core, profile, format);
      return { ...rest, base64: bytes.toString('base64') };
    },
    async 'exports.save'({ profile, format }): Promise<SavedExport | undefined> {
      const { bytes, fileName, ...report } = await renderExport(core, profile, format);
      const path = await desktop.chooseSavePath(fileName);
      if (!path) return undefined;
      await writeText(path, bytes);
      return { ...report, path };
    },
    'exports.keyOwners': ({ profile }) => keyOwners(readStoredProfile(core, profile)),
    async 'exports.saveAgentDir'({ profile }): Promise<SavedExport | undefined> {
      const { files, notes } = await renderAgentDir(core, readStoredProfile(core, profile));
      const path = await desktop.chooseSavePath(`${profile}-agent`);
      if (!path) return undefined;
      await writePrivateFolder(path, files);
      return { path, notes, variables: [] };
    },
    async 'exports.planInstall'(input, { update }): Promise<Omit<ProjectPlan, 'steps'>> {
      const { steps, ...plan } = (await installOf(input)).plan;
      await forEachInSlices(steps, update);
      return plan;
    },
    'exports.install': async (input) => (await installOf(input)).apply(input.digest),
  };
}
