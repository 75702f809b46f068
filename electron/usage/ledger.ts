import { splitModel } from '../../shared/models.ts';
import { TOUR } from '../../shared/tour.ts';
import type { UsageReport } from '../../shared/usage.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Core } from '../core.ts';
import { Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import type { PiRecord } from '../rpc/records.ts';
import type { Entry } from './entry.ts';
import { LedgerFiles } from './ledger-files.ts';
import { Meter, type Reading } from './meter.ts';
import { reportOn } from './report.ts';

type Parts = Pick<Core, 'home' | 'log' | 'gateways' | 'gatewayDesk' | 'conversations'>;

const amount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

/** Keeps one line for each model request, apart from the conversations, so that it outlives them. */
export class Ledger {
  /** A request was added. */
  readonly changed = new Signal();
  readonly #parts: Parts;
  readonly #files: LedgerFiles;
  readonly #meters = new WeakMap<Conversation, Meter>();
  readonly #writes = new Serial();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#files = new LedgerFiles(parts.home.usage);
    parts.conversations.records.subscribe((conversation, record) => this.#observe(conversation, record));
  }

  /** Resolves once every request that has ended is in its file. */
  flush(): Promise<void> {
    return this.#writes.run(async () => {});
  }

  async report(days: number): Promise<UsageReport> {
    await this.flush();
    return reportOn(this.#files, days);
  }

  #observe(conversation: Conversation, record: PiRecord): void {
    const { id, profile, transcript, turn } = conversation;
    if (profile === TOUR) return;
    const meter = this.#meters.get(conversation) ?? new Meter();
    this.#meters.set(conversation, meter);
    const reading = meter.read(record, { model: transcript.model, isStopping: turn?.interrupted.aborted ?? false });
    if (!reading || splitModel(reading.model || transcript.model).gateway === TOUR) return;
    const origin = { at: Date.now(), conversation: id, profile };
    this.#writes
      .run(() => this.#files.append({ ...origin, ...this.#priced(reading) }))
      .then(() => this.changed.emit())
      .catch(this.#parts.log);
  }

  /** pi works out the cost, but says 0 also for a model whose price it does not know. */
  #priced({ usage, ...reading }: Reading): Omit<Entry, 'at' | 'conversation' | 'profile'> {
    return {
      ...reading,
      input: amount(usage.input),
      output: amount(usage.output),
      cacheRead: amount(usage.cacheRead),
      cacheWrite: amount(usage.cacheWrite),
      cost: amount(usage.cost?.total) || (this.#hasPrice(reading.model) ? 0 : null),
    };
  }

  #hasPrice(model: string): boolean {
    const { gateways } = this.#parts;
    const { gateway, id } = splitModel(model);
    // An extension may name any provider, and that must not become a path.
    const { provider, signIn } = (gateways.ids().includes(gateway) && gateways.find(gateway)) || {};
    return (provider ?? signIn)?.models.find((candidate) => candidate.id === id)?.cost !== undefined;
  }
}
