import { isFailure, RUN_LABELS } from '../../shared/schedule-view.ts';
import { counted } from '../../shared/text.ts';
import type { State } from './state.ts';

export interface News {
  lead: string;
  text: string;
}

/** What the user should hear of the run that ended between two states. A routine success is no news. */
export function newsOf(before: State, after: State): News | undefined {
  const [run] = after.runs;
  if (!run) return undefined;
  const cause = run.problem?.message ?? '';
  if (before.isOn && after.pausedBecause) return { lead: 'Schedule paused', text: `${after.pausedBecause}. ${cause}` };
  if (isFailure(run.status)) return { lead: RUN_LABELS[run.status], text: cause };
  if (run.proposals?.length)
    return { lead: 'Proposal waiting', text: `The run made ${counted(run.proposals.length, 'proposal')}.` };
  const previous = before.runs.find(({ id }) => id !== run.id);
  const isNewLimit = run.status === 'limited' && previous?.status !== 'limited';
  return isNewLimit ? { lead: RUN_LABELS.limited, text: cause } : undefined;
}
