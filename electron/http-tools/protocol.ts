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
