import { recallUnsent } from './conversations/unsent.ts';
import type { Core } from './core.ts';
import { saveUnsaved } from './unsaved.ts';

/** Stops every pi, saves what is unsent, and leaves nothing of conversations that were deleted or not to be kept. */
export async function closeCore(core: Core): Promise<void> {
  core.schedules.scheduler.close();
  const saveUnsent = recallUnsent(core);
  const steps = [
    () => core.supervisor.close(),
    () => core.keychain.close(),
    () => core.bridges.close(),
    () => core.ledger.flush(),
    () => core.history.close(),
    saveUnsent,
    () => core.changes.forgetGone(),
    () => core.httpTools.proposals.forgetGone(),
    () => core.schedules.forgetGone(),
    () => core.trash.empty(),
    () => saveUnsaved(core), // The trash may have made room.
    () => core.recovery.close(),
  ];
  for (const step of steps) await Promise.try(step).catch(core.log);
}
