import { existsSync } from 'node:fs';
import type { ChangeSource } from '../../shared/changes.ts';
import { PierError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import { endsWithin, Serial } from '../platform/async.ts';
import { isWithin } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import { compareSnapshots } from './compare.ts';
import { Git, type RawPath } from './git.ts';
import { findRoot } from './repository.ts';
import { applySteps } from './revert-apply.ts';
import { planSteps } from './revert-plan.ts';
import { SnapshotPool } from './snapshot-pool.ts';
import type { Snapshot, Snapshots } from './snapshots.ts';
import { TurnRecords } from './turn-records.ts';
import { Worktrees } from './worktrees.ts';

/** How long a turn waits for a snapshot. The first in a huge repository goes on, and makes the next turn's quick. */
const PATIENCE_MS = 20_000;

/** Watches one turn's folder. Neither method rejects. */
export interface TurnWatch {
  /** Awaited after each tool call that could change files has been allowed, and before it runs. */
  beforeChange(): Promise<void>;
  /** Awaited before the turn settles. `turn` is the time of its first prompt. */
  end(turn: number): Promise<void>;
}

interface Start {
  snapshots: Snapshots;
  snapshot: Snapshot;
  ignored: Set<RawPath>;
}

interface RunningTurn {
  id: string;
  cwd: string;
  /** Both are set by its first changing call. */
  root?: string;
  start?: Promise<Start | undefined>;
  wasShared?: boolean;
}

/** What each turn changed in its folder, and the worktrees that keep turns apart. */
export class Changes {
  /** A turn began or ended. */
  readonly changed = new Signal();
  readonly records: TurnRecords;
  readonly worktrees: Worktrees;
  /** Resolves once what earlier runs left behind has gone. */
  readonly swept: Promise<void>;
  readonly #home: Home;
  readonly #log: Log;
  readonly #history: Core['history'];
  readonly #pool: SnapshotPool;
  readonly #running = new Set<RunningTurn>();
  readonly #reverts = new Serial();

  constructor(parts: Pick<Core, 'home' | 'environment' | 'log' | 'history'> & { mark: string }) {
    const { home, environment, log, history, mark } = parts;
    const git = new Git(environment, mark, { cwd: home.path });
    this.#home = home;
    this.#log = log;
    this.#history = history;
    this.#pool = new SnapshotPool(home, git);
    this.records = new TurnRecords(home.changes, git);
    this.worktrees = new Worktrees(home, git, this.#pool, (folder) => this.#requireQuiet(folder));
    this.swept = this.#sweep().catch(log);
  }

  begin({ id, cwd }: { id: string; cwd: string }): TurnWatch {
    const running: RunningTurn = { id, cwd };
    this.#running.add(running);
    this.changed.emit();
    return {
      beforeChange: async () => {
        if (!this.#running.has(running)) return; // A background job of a turn that has ended.
        running.start ??= this.#start(running);
        await running.start;
      },
      end: async (turn) => {
        const start = await running.start;
        const recording = start && turn && this.#record(running, start, turn).catch(this.#failed(running));
        if (recording) await endsWithin(PATIENCE_MS, recording);
        this.#running.delete(running);
        this.changed.emit();
      },
    };
  }

  /** Whether the folder is in git, and whether a turn is running in its working tree. Starts no process. */
  describeFolder(cwd: string): { isInGit: boolean; isBusy: boolean } {
    const root = findRoot(cwd, this.#home);
    return { isInGit: root !== undefined, isBusy: root !== undefined && this.#isBusy(root) };
  }

  patch(source: ChangeSource, before?: string, after?: string): Promise<string> {
    if ('cwd' in source) return this.worktrees.patch(source.cwd, before, after);
    return this.records.store(source.conversation).patch(before, after);
  }

  /** Undoing a revert is the same three-way merge in the other direction. */
  setReverted(conversation: string, turn: number, isReverted: boolean): Promise<void> {
    return this.#reverts.run(async () => {
      const record = await this.records.get(conversation, turn);
      const { root, cwd } = record;
      if (record.isReverted === isReverted) return;
      if (!existsSync(root))
        throw new PierError({ code: 'not_found', message: `${root} has gone.`, hint: 'There is nothing to change.' });
      this.#requireQuiet(root);
      const changes = record.changes
        .filter(({ isUnkept }) => !isUnkept)
        .map((change) => (isReverted ? { ...change, before: change.after, after: change.before } : change));
      await applySteps(root, cwd, await planSteps(this.records.store(conversation), root, changes));
      await this.records.save(conversation, { ...record, isReverted });
    });
  }

  #isBusy(root: string): boolean {
    return [...this.#running].some(({ cwd }) => isWithin(root, cwd) && findRoot(cwd, this.#home) === root);
  }

  #requireQuiet(root: string): void {
    if (!this.#isBusy(root)) return;
    const message = 'A turn is running in this folder.';
    throw new PierError({ code: 'conflict', message, hint: 'Wait for it, or stop it first.' });
  }

  async #start(running: RunningTurn): Promise<Start | undefined> {
    const root = findRoot(running.cwd, this.#home);
    if (!root) return undefined;
    for (const other of this.#running) if (other.root === root) other.wasShared = running.wasShared = true;
    running.root = root;
    await this.#reverts.run(async () => {}); // One that is under way is no part of this turn.
    const taking = this.#pool
      .of(root)
      .then(async (snapshots) => ({ snapshots, snapshot: await snapshots.take(), ignored: await snapshots.ignored() }))
      .catch(this.#failed(running));
    return (await endsWithin(PATIENCE_MS, taking)) ? taking : undefined;
  }

  async #record(running: RunningTurn, { snapshots, snapshot, ignored }: Start, turn: number): Promise<void> {
    const changes = await compareSnapshots(snapshots.store, snapshot, await snapshots.take(), ignored);
    if (changes.length === 0) return;
    const { id, cwd, wasShared = false } = running;
    const { root } = snapshots.repository;
    await this.records.add(id, { turn, root, cwd, changes, wasShared, isReverted: false }, snapshots);
  }

  /** The turn goes on without a record. */
  #failed({ root = '' }: RunningTurn): (error: unknown) => undefined {
    return (error) => {
      this.#pool.forget(root);
      this.#log(error);
      return undefined;
    };
  }

  /** Drops the records of those among these conversations that have gone. */
  async forgetGone(conversations: string[] = this.records.conversations): Promise<void> {
    for (const id of conversations)
      await (this.#history.locate(id) ? new Promise(setImmediate) : this.records.remove(id));
  }

  /** Only at a start, when no deletion of a conversation can be undone any more. */
  async #sweep(): Promise<void> {
    const { conversations } = this.records;
    await this.worktrees.clearUnclaimed();
    await this.forgetGone(conversations);
    await this.#pool.clearLeftovers();
  }
}
