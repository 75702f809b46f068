import type { ReactNode } from 'react';
import { splitModel } from '../../shared/models.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Tally, Transcript } from '../../shared/transcript.ts';
import { compact } from '../usage/figures.ts';
import { useModelFacts } from './use-model-facts.ts';

/** pi's own, for a model that states none. */
const DEFAULT_CONTEXT = 128_000;

/** Finer than a total's, since a turn often costs about a cent. */
const TURN_COST = new Intl.NumberFormat(undefined, { style: 'currency', currency: 'USD', maximumSignificantDigits: 3 });

/** The Tour's counts are made up. */
function isScripted(model: string): boolean {
  return splitModel(model).gateway === TOUR;
}

/** What a turn has used. pi reports a cost of 0 for a model with no price. */
export function Spending({ tally: { usage, model = '' } }: { tally: Tally }): ReactNode {
  const isPriced = Boolean(useModelFacts(model)?.price) || usage.cost > 0;
  const read = usage.input + usage.cacheRead + usage.cacheWrite;
  if (read + usage.output === 0 || isScripted(model)) return null;
  return (
    <span
      className="text-xs text-muted tabular-nums"
      title={`Tokens sent to and received from ${model}, with ${usage.cacheRead.toLocaleString()} from the cache`}
    >
      {compact(read)} in · {compact(usage.output)} out · {isPriced ? TURN_COST.format(usage.cost) : 'cost unknown'}
    </span>
  );
}

export function ContextUsed({ transcript: { contextTokens, model } }: { transcript: Transcript }): ReactNode {
  const size = useModelFacts(model)?.contextWindow ?? DEFAULT_CONTEXT;
  if (!contextTokens || isScripted(model)) return null;
  const percent = Math.ceil((contextTokens / size) * 100);
  return (
    <span
      className={`shrink-0 text-xs tabular-nums ${percent > 80 ? 'text-warn' : 'text-muted'}`}
      title={`${contextTokens.toLocaleString()} of ${size.toLocaleString()} tokens. /compact makes room.`}
    >
      {percent}% of context
    </span>
  );
}
