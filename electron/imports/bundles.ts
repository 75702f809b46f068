import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { BundleRemoval, BundleReview, BundleView, ImportResult } from '../../shared/bundle.ts';
import type { ParsedInputOf } from '../../shared/contract.ts';
import type { ImportSource } from '../../shared/methods/bundles.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import type { ReviewedFile } from '../../shared/trust.ts';
import type { Foundation } from '../core.ts';
import { writeText } from '../home/files.ts';
import { Serial } from '../platform/async.ts';
import { flatMapInSlices } from '../platform/breathe.ts';
import { Signal } from '../platform/signal.ts';
import { closingNotes, workOf } from './apply.ts';
import type { BundleFile } from './bundle.ts';
import type { DownloadJob } from './download.ts';
import { type Opened, type Parts, type Plan, planImport } from './plan.ts';
import { readPiece, requirePackage } from './read-code.ts';
import { asFile, Records } from './records.ts';
import { dependentsOf, planRemoval, removeBundle } from './removal.ts';
import { NO_CHOICES } from './settle-secrets.ts';
import { Transaction } from './transaction.ts';

/** A review holds keys and files in memory, and a window that crashed never discards its own. */
const MAX_OPEN_REVIEWS = 8;
const REVIEW_LIFE_MS = 60 * 60_000;

const sources = (): Promise<typeof import('./sources.ts')> => import('./sources.ts');

/** Importing: the open reviews, and the bundles that have been imported. */
export class Bundles {
  readonly changed = new Signal();
  readonly #parts: Parts;
  readonly #changes = new Serial();
  readonly #reviews = new Map<string, Opened & { profile?: string }>();
  readonly #refreshes = new Map<string, Pick<BundleView, 'progress' | 'problem'>>();
  /** The imports that can be undone, oldest first: each one's bundle by its token. */
  readonly #undoable = new Map<string, string>();

  constructor(foundation: Foundation) {
    this.#parts = { ...foundation, records: new Records(foundation) };
    const recovery = Transaction.recover(this.#parts).catch(foundation.log);
    void this.#changes.run(() => recovery);
  }

  list(): BundleView[] {
    const { records } = this.#parts;
    return records.all().map(([id, record]) => {
      const { name, kind, origin, importedAt, refreshedAt, isInstallable } = record;
      return {
        ...{ id, name, kind, origin, importedAt, refreshedAt, isInstallable, ...this.#refreshes.get(id) },
        profiles: records.profilesOf(id),
        gateways: [...records.gatewaysOf(id, record).values()],
        undoToken: [...this.#undoable].findLast(([, bundle]) => bundle === id)?.[0],
      };
    });
  }

  /** For "Install into a project": by path within `.pi/`, with an `{env:NAME}` for each secret, and those names. */
  async original(id: string): Promise<{ files: BundleFile[]; variables: string[] }> {
    this.#parts.records.get(id);
    const { files, variables } = this.#parts.records.original(id);
    return {
      files: await flatMapInSlices(files, ({ base64, ...file }) => [{ ...file, bytes: Buffer.from(base64, 'base64') }]),
      variables,
    };
  }

  async open(
    source: ImportSource,
    profile: string | undefined,
    job: DownloadJob,
    refreshes?: string,
  ): Promise<BundleReview> {
    const { fetchOffer } = await sources();
    const opened = { id: randomUUID(), refreshes, ...(await fetchOffer(this.#parts, source, job)) };
    const { review } = await this.#changes.run(() => planImport(this.#parts, opened, profile, NO_CHOICES));
    this.#reviews.set(opened.id, { ...opened, profile });
    for (const id of [...this.#reviews.keys()].slice(0, -MAX_OPEN_REVIEWS)) this.discard(id);
    setTimeout(this.discard.bind(this, opened.id), REVIEW_LIFE_MS).unref();
    return review;
  }

  async refresh(id: string, credential: string | undefined, job: DownloadJob): Promise<BundleReview> {
    const record = this.#parts.records.get(id);
    const report = (state: Pick<BundleView, 'progress' | 'problem'>): void => {
      this.#refreshes.set(id, state);
      this.changed.emit();
    };
    const onProgress: DownloadJob['onProgress'] = (progress) => {
      job.onProgress(progress);
      report({ progress });
    };
    try {
      const source = await (await sources()).sourceAgain(this.#parts, record, credential);
      const review = await this.open(source, undefined, { ...job, onProgress }, id);
      report({});
      return review;
    } catch (error) {
      report(job.signal.aborted ? {} : { problem: problemOf(error) });
      throw error;
    }
  }

  async review(id: string, profile: string | undefined): Promise<BundleReview> {
    const { review } = await this.#look(id, profile);
    this.#opened(id).profile = profile;
    return review;
  }

  async readCode(id: string, pieceId: string, signal: AbortSignal): Promise<ReviewedFile[]> {
    const plan = await this.#look(id, this.#opened(id).profile);
    const piece = plan.pieces.find((candidate) => candidate.id === pieceId);
    if (piece) return readPiece(this.#parts, plan, piece, signal);
    throw new PierError({ code: 'not_found', message: 'The bundle has no such code.', hint: 'Open its review again.' });
  }

  async apply(
    { review: id, profile, revision, ...choices }: ParsedInputOf<'bundles.apply'>,
    signal: AbortSignal,
  ): Promise<ImportResult> {
    const parts = this.#parts;
    const packages =
      choices.code.length > 0
        ? (await this.#look(id, profile)).pieces.filter((piece) => choices.code.includes(piece.id))
        : [];
    for (const { item = '' } of packages) if (isRemotePackage(item)) await requirePackage(parts, item, signal);

    return this.#change(async () => {
      const opened = this.#opened(id);
      const shown = await planImport(parts, opened, profile, NO_CHOICES);
      const { review } = shown;
      if (review.revision !== revision) {
        const message = 'Your gateways or profiles changed while you were looking, so nothing was imported.';
        throw new PierError({ code: 'conflict', message, hint: 'Look at the review again.' });
      }
      const isPlain = isDeepStrictEqual(choices, NO_CHOICES);
      const plan = isPlain ? shown : await planImport(parts, opened, profile, choices);
      parts.records.refuseNewer(plan.bundle);
      const transaction = await parts.profileDesk.adding(profile, () =>
        Transaction.run(parts, workOf(parts, opened, plan)),
      );
      this.discard(id);
      this.#refreshes.delete(plan.bundle);
      const dependents = dependentsOf(parts, plan);
      const token = this.#undoableBy(transaction, () => this.#undo(transaction, token, review, dependents));
      this.#undoable.set(token, plan.bundle);
      const notes = [...closingNotes(parts, opened, plan).map((message) => ({ message })), ...plan.review.notes];
      const gateways = plan.review.gateways.map(({ id, models }) => ({ id, models }));
      return { bundle: plan.bundle, profile, gateways, notes, token };
    });
  }

  /** A duplicate has its original's keys, which the next download may revoke. */
  linkCopy(from: string, name: string): Promise<void> {
    const { records } = this.#parts;
    return this.#change(async () => {
      for (const id of records.ids()) {
        const share = records.share(from, id);
        if (share) await writeText(records.shareFile(name, id), asFile({ ...share, isCopy: true }));
      }
    });
  }

  discard(id: string): void {
    this.#reviews.delete(id);
  }

  async undoLatest(): Promise<{ bundle: string }> {
    const [token, bundle] = [...this.#undoable].at(-1) ?? [];
    if (!token || !bundle) {
      const message = 'Nothing has been imported since Pier started.';
      throw new PierError({ code: 'not_found', message, hint: 'Remove an earlier import under Bundles.' });
    }
    await this.#parts.trash.restore(token);
    return { bundle };
  }

  async removal(id: string): Promise<BundleRemoval> {
    return (await this.#changes.run(() => planRemoval(this.#parts, id))).removal;
  }

  remove(id: string): Promise<BundleRemoval & { token: string }> {
    return this.#change(async () => {
      const { removal, transaction, restoreRest } = await removeBundle(this.#parts, id);
      const imports = [...this.#undoable].filter(([, bundle]) => bundle === id);
      for (const [token] of imports) this.#undoable.delete(token);
      const token = this.#undoableBy(transaction, async () => {
        await restoreRest();
        await transaction.rollBack();
        for (const [earlier, bundle] of imports) this.#undoable.set(earlier, bundle);
      });
      return { ...removal, token };
    });
  }

  #undoableBy(transaction: Transaction, undo: () => Promise<void>): string {
    const onRestored = async (): Promise<void> => {
      const changed = await transaction.changedFile();
      if (!changed) return undo();
      const message = `${changed} has changed since, and an undo would lose that.`;
      throw new PierError({ code: 'conflict', message, hint: 'Under Bundles, remove the bundle or import it again.' });
    };
    return this.#parts.trash.put({ onRestored: () => this.#change(onRestored), onPurged: () => transaction.close() });
  }

  /** The conversations of a profile that goes are left in its folder, where a new import finds them again. */
  async #undo(
    transaction: Transaction,
    token: string,
    { profile, isNewProfile }: BundleReview,
    dependents: () => string[],
  ): Promise<void> {
    const { home, profileDesk } = this.#parts;
    const [dependent] = dependents();
    if (dependent) {
      const message = `The profile “${dependent}” has since come to use what this import brought.`;
      throw new PierError({ code: 'conflict', message, hint: 'Under Bundles, remove the bundle or import it again.' });
    }
    if (!isNewProfile) await transaction.rollBack();
    else {
      await profileDesk.atRest(profile, async () => {
        const hasPast = profileDesk.countConversations(profile) > 0;
        await rm(home.agentDir(profile), { recursive: true, force: true });
        if (!hasPast) await rm(home.sessions(profile), { recursive: true, force: true });
        await transaction.rollBack();
      });
    }
    this.#undoable.delete(token);
  }

  #look(id: string, profile: string | undefined): Promise<Plan> {
    return this.#changes.run(() => planImport(this.#parts, this.#opened(id), profile, NO_CHOICES));
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    return this.#changes.run(work).finally(() => this.changed.emit());
  }

  #opened(id: string): Opened & { profile?: string } {
    const opened = this.#reviews.get(id);
    if (opened) return opened;
    throw new PierError({
      code: 'not_found',
      message: 'That review is no longer open.',
      hint: 'Import the bundle again.',
    });
  }
}
