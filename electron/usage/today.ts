import { NO_SPENDING, type Spending } from '../../shared/budget.ts';
import { tokensOf } from '../../shared/usage.ts';
import type { Entry } from './entry.ts';
import type { LedgerFiles } from './ledger-files.ts';
import { reportOn } from './report.ts';

type Amounts = Pick<Entry, 'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cost'>;

export function startOfToday(): number {
  return new Date().setHours(0, 0, 0, 0);
}

export function addSpending({ cost, tokens }: Spending, amounts: Amounts): Spending {
  return { cost: cost + (amounts.cost ?? 0), tokens: tokens + tokensOf(amounts) };
}

/** What each profile has used in the local day. The files are read once a day, since this is asked before requests. */
export class Today {
  readonly #files: LedgerFiles;
  #start: number | undefined;
  #profiles = new Map<string, Spending>();

  constructor(files: LedgerFiles) {
    this.#files = files;
  }

  async of(profile: string): Promise<Spending> {
    const start = startOfToday();
    if (start !== this.#start) {
      const { profiles } = await reportOn(this.#files, 1, new Date(start));
      this.#profiles = new Map(profiles.map((totals) => [totals.name, addSpending(NO_SPENDING, totals)]));
      this.#start = start;
    }
    return this.#profiles.get(profile) ?? NO_SPENDING;
  }

  /** The files are read again when it is next asked. */
  forget(): void {
    this.#start = undefined;
  }

  /** For an entry that is about to be written. */
  count(entry: Entry): void {
    if (this.#start === undefined || entry.at < this.#start) return;
    this.#profiles.set(entry.profile, addSpending(this.#profiles.get(entry.profile) ?? NO_SPENDING, entry));
  }
}
