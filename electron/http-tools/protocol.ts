// What Pier tells the companion of a profile's HTTP tools and receipts.
import type { ServedTool } from '../companion/protocol.ts';

/** Holds the path of a `ToolOffer`, which could outgrow a variable. */
export const OFFER_VARIABLE = 'PIER_HTTP_TOOLS';
export const OUTCOMES_PATH = '/proposals/outcomes';

export interface ToolOffer {
  tools: ServedTool[];
  receiptTools: string[];
  /** A guard lists all of its profile's tools itself. */
  isGuarded: boolean;
}

/** What became of a proposal, in words for the model. */
export interface Outcome {
  id: string;
  text: string;
}

/** Reading JSON rounds a whole number beyond 2^53, and an id that is rounded is another record's. */
export function holdsRoundedNumber(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(holdsRoundedNumber);
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
