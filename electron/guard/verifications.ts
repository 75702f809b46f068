import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import {
  type Check,
  type Conformance,
  LAYERS,
  STANDINGS,
  type Standing,
  standingsOf,
  type Verification,
} from '../../shared/conformance.ts';
import { describeProblem, PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Foundation } from '../core.ts';
import { FORMAT, readRecord, refuseNewerFile, writeRecord } from '../home/files.ts';
import { loopTurn } from '../platform/breathe.ts';
import { type Baseline, observeBaseline } from './baseline.ts';
import { check } from './checks.ts';
import { fingerprintOf } from './fingerprint.ts';
import { probe } from './probe.ts';

const recordSchema = z.object({
  format: z.literal(FORMAT),
  fingerprint: z.string(),
  ok: z.boolean(),
  guarded: z.boolean(),
  pi: z.string(),
  at: z.number(),
  checks: z.array(
    z.object({
      name: z.string(),
      layer: z.enum(LAYERS),
      standing: z.enum(Object.keys(STANDINGS) as Standing[]),
      ok: z.boolean(),
      detail: z.string(),
    }),
  ),
});

function failedStart(problem: Problem): Check {
  // A crash's own hint is to resume a conversation.
  const hint = problem.code === 'crashed' ? 'Look at its extensions and its arguments.' : problem.hint;
  return check('contract', 'starts', describeProblem({ ...problem, hint }), '');
}

/** Runs Verify, and keeps what it last saw of each profile. */
export class Verifications {
  readonly #parts: Foundation;
  /** By install. */
  readonly #baselines = new Map<string, Baseline>();
  #companionDigest: string | undefined;

  constructor(parts: Foundation) {
    this.#parts = parts;
  }

  /** A profile that cannot start has that as its one finding. */
  async verify(name: string, cancelled: AbortSignal): Promise<Verification> {
    const { home, profiles, installs } = this.#parts;
    const profile = profiles.get(name);
    refuseNewerFile(home.verifiedFile(name));
    const fingerprint = await this.#fingerprint(name); // Beforehand, so that an edit meanwhile makes the result stale.
    const checks = await probe(this.#parts, profile, () => this.#baseline(profile.pi), cancelled).catch((error) => [
      failedStart(problemOf(error)),
    ]);
    if (cancelled.aborted)
      throw new PierError({ code: 'conflict', message: 'Verify was cancelled.', hint: 'Run it again when you like.' });
    const verification = {
      ok: checks.every(({ ok }) => ok),
      guarded: Boolean(profile.guard),
      pi: installs.find(profile.pi)?.version ?? '',
      at: Date.now(),
      checks,
    };
    // It may have been deleted or renamed meanwhile.
    if (name !== TOUR && profiles.names().includes(name))
      await writeRecord(home.verifiedFile(name), { fingerprint, ...verification }, 2);
    return verification;
  }

  async conformance(): Promise<Conformance[]> {
    const rows: Conformance[] = [];
    for (const name of this.#parts.profiles.names()) if (name !== TOUR) rows.push(await this.#row(name));
    return rows;
  }

  /** A record that cannot be read counts as none, since Verify makes another. */
  async #row(profile: string): Promise<Conformance> {
    const data = readRecord(this.#parts.home.verifiedFile(profile), recordSchema);
    if (!data) return { profile, isStale: false, layers: {} };
    const { format: _format, fingerprint, ...verification } = data;
    await loopTurn(); // Each profile's files take a few milliseconds to look at.
    const isStale = fingerprint !== (await this.#fingerprint(profile));
    return { profile, verification, isStale, layers: standingsOf(verification.checks) };
  }

  #fingerprint(name: string): Promise<string> {
    this.#companionDigest ??= hash('sha256', readFileSync(this.#parts.resources.companion));
    return fingerprintOf(this.#parts, name, this.#companionDigest);
  }

  async #baseline(pin: string | undefined): Promise<Baseline> {
    const { path, version } = await this.#parts.installs.resolve(pin);
    const key = `${version} ${path}`;
    const baseline = this.#baselines.get(key) ?? (await observeBaseline(this.#parts.errands, pin));
    this.#baselines.set(key, baseline);
    return baseline;
  }
}
