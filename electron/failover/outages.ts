import type { Outage } from './causes.ts';

const FIRST_REST_MS = 10_000;
const LONGEST_REST_MS = 120_000;
/** Finding out that a model still does not answer takes minutes, and the other outages show at once. */
const SILENT_REST_MS = 600_000;

/** Which models are failing, so that not every turn has to find out. */
export class Outages {
  readonly #known = new Map<string, { outage: Outage; restMs: number; until: number }>();

  /** Nothing once it is time to try the model again. */
  of(key: string): Outage | undefined {
    const known = this.#known.get(key);
    return known && Date.now() < known.until ? known.outage : undefined;
  }

  note(key: string, outage: Outage): void {
    if (this.of(key)) return; // Turns that fail together are one finding.
    const doubled = Math.min(2 * (this.#known.get(key)?.restMs ?? FIRST_REST_MS / 2), LONGEST_REST_MS);
    const restMs = outage === 'silent' ? SILENT_REST_MS : doubled;
    this.#known.set(key, { outage, restMs, until: Date.now() + restMs });
  }

  end(key: string): void {
    this.#known.delete(key);
  }

  forgetAll(): void {
    this.#known.clear();
  }
}
