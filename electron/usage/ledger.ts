import type { Spending } from '../../shared/budget.ts';
import { diskFaultIn } from '../../shared/disk-problem.ts';
import { splitModel } from '../../shared/models.ts';
import { TOUR } from '../../shared/tour.ts';
import type { UsageReport } from '../../shared/usage.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Core } from '../core.ts';
import { type Gateway, modelsOf } from '../gateways/gateway-store.ts';
import { Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import type { PiRecord } from '../rpc/records.ts';
import type { Entry, Renaming } from './entry.ts';
import { LedgerFiles } from './ledger-files.ts';
import { Meter, type Reading, type Situation } from './meter.ts';
import { reportOn } from './report.ts';
import { Today } from './today.ts';

type Parts = Pick<Core, 'home' | 'disk' | 'log' | 'gateways' | 'conversations'>;

type Origin = Pick<Entry, 'conversation' | 'profile'>;
type Observer = (record: PiRecord, situation: Situation) => void;

const amount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

/** Keeps one line for each model request, apart from the conversations, so that it outlives them. */
export class Ledger {
  /** A request was added. */
  readonly changed = new Signal();
  readonly #parts: Parts;
  readonly #files: LedgerFiles;
  readonly #today: Today;
  readonly #meters = new WeakMap<Conversation, Observer>();
  readonly #writes = new Serial();
  /** In order. They wait here for as long as the disk refuses them. */
  readonly #unwritten: (Entry | Renaming)[] = [];
  readonly #retry = (): void => void this.flush().then(() => this.changed.emit());

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#files = new LedgerFiles(parts.home.usage);
    this.#today = new Today(this.#files);
    parts.conversations.records.subscribe((conversation, record) => this.#observe(conversation, record));
  }

  /** Resolves once every request that has ended is in its file, or the disk has refused it. */
  flush(): Promise<void> {
    return this.#writes.run(() => this.#write());
  }

  get hasUnsaved(): boolean {
    return this.#unwritten.length > 0;
  }

  async report(days: number): Promise<UsageReport> {
    await this.flush();
    return reportOn(this.#files, days);
  }

  /** With every request that has ended. */
  today(profile: string): Promise<Spending> {
    return this.#writes.run(() => this.#write().then(() => this.#today.of(profile)));
  }

  add(origin: Origin, reading: Reading): void {
    const entry = { at: Date.now(), ...origin, ...this.price(reading) };
    this.#writes
      .run(() => {
        this.#today.count(entry);
        return this.#write(entry);
      })
      .then(() => this.changed.emit())
      .catch(this.#parts.log);
  }

  /** So that a new name neither frees a profile from the day's limit nor splits its usage. */
  async rename(profile: string, renamedTo: string): Promise<void> {
    await this.#writes.run(() => {
      this.#today.forget();
      return this.#write({ at: Date.now(), profile, renamedTo });
    });
    this.changed.emit();
  }

  /** Only pi knows the prices of a sign-in. */
  lacksPrice(model: string): boolean {
    return !this.#hasPrice(model) && !this.#gatewayOf(model)?.signIn;
  }

  /** For one pi's records. A pi that keeps no conversation names none. */
  meterFor(origin: Origin): Observer {
    const meter = new Meter();
    return (record, situation) => {
      // pi reports an entry that it could not write as one more failed request.
      const message = record.type === 'message_end' ? record.message : undefined;
      if (message?.role === 'assistant' && diskFaultIn(message.errorMessage ?? '')) return;
      const reading = origin.profile === TOUR ? undefined : meter.read(record, situation);
      if (reading && splitModel(reading.model || situation.model).gateway !== TOUR) this.add(origin, reading);
    };
  }

  async #write(...entries: (Entry | Renaming)[]): Promise<void> {
    this.#unwritten.push(...entries);
    try {
      for (const entry of [...this.#unwritten]) {
        await this.#files.append(entry);
        this.#unwritten.shift();
      }
    } catch (error) {
      this.#parts.log(error);
      this.#parts.disk.retryLater(this.#retry);
    }
  }

  #observe(conversation: Conversation, record: PiRecord): void {
    const { id, profile, transcript, turn } = conversation;
    if (turn?.hasCountedSubAgents && record.type === 'message_end' && record.message.role === 'toolResult') return;
    const observe = this.#meters.getOrInsertComputed(conversation, () => this.meterFor({ conversation: id, profile }));
    observe(record, { model: transcript.model, isStopping: turn?.interrupted.aborted ?? false });
  }

  /** pi works out the cost, but says 0 also for a model whose price it does not know. */
  price({ usage, ...reading }: Reading): Omit<Entry, 'at' | keyof Origin> {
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
    const { id } = splitModel(model);
    return modelsOf(this.#gatewayOf(model)).find((candidate) => candidate.id === id)?.cost !== undefined;
  }

  #gatewayOf(model: string): Gateway | undefined {
    return this.#parts.gateways.findListed(splitModel(model).gateway);
  }
}
