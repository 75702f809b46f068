import { z } from 'zod';
import {
  PROFILE_EXPORT_FORMATS,
  type ProjectPlan,
  type ProjectStep,
  type RenderedExport,
  type SavedExport,
} from '../exports.ts';
import { nameSchema } from '../name.ts';
import { method } from './method.ts';

const named = z.object({ profile: nameSchema });
const chosen = named.extend({ format: z.enum(PROFILE_EXPORT_FORMATS) });
const project = z.object({ bundle: nameSchema, folder: z.string().min(1) });

export const exportMethods = {
  'exports.render': method<RenderedExport>()('anyone', chosen),
  /** Asks where. Gives nothing if the user cancels. */
  'exports.save': method<SavedExport | undefined>()('windows', chosen),
  /** Whose keys an agent dir would hold. */
  'exports.keyOwners': method<string[]>()('windows', named),
  /** The only export with keys in it. */
  'exports.saveAgentDir': method<SavedExport | undefined>()('windows', named),
  /** The steps come as updates, since together they can hold tens of megabytes. */
  'exports.planInstall': method<Omit<ProjectPlan, 'steps'>, ProjectStep>()('windows', project),
  /** Writes only if the plan is still the one that was shown. */
  'exports.install': method()('windows', project.extend({ digest: z.string() })),
};
