import type { AssistantMessage } from '@earendil-works/pi-ai';
import type { Problem } from '../../shared/problem.ts';
import type { Selection } from '../failover/protocol.ts';

/** What the companion adds to a model's message. pi passes it on and stores it, so live and read back are the same. */
export interface Remarks {
  /** Set on a fallback's message. */
  chosen?: Selection;
  notice?: string;
  /** The model's own error, where pi was given other words. */
  error?: string;
  /** Why the turn ends here. */
  problem?: Problem;
  /** The request was stopped before it left. */
  isUnsent?: boolean;
}

export function remarksOn(message: AssistantMessage): Remarks {
  return (message as { pier?: Remarks }).pier ?? {};
}

export function withRemarks(message: AssistantMessage, remarks: Remarks): AssistantMessage {
  return Object.assign({ ...message }, { pier: { ...remarksOn(message), ...remarks } });
}
