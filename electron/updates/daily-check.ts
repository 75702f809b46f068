import type { JsonFile } from '../home/json-file.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

interface Parts {
  file: Pick<JsonFile<{ checkedAt: number }>, 'read' | 'update'>;
  environment: Pick<UserEnvironment, 'read'>;
  isOn(): boolean;
  check(signal: AbortSignal): Promise<unknown>;
}

/** Looks for something newer about once a day, across restarts, and keeps quiet about failures. */
export class DailyCheck {
  readonly #parts: Parts;
  #isChecking = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    // Not at once, when the machine is busiest. Hourly from then on, since timers stand still while it sleeps.
    setTimeout(() => void this.runIfDue(), MINUTE_MS).unref();
    setInterval(() => void this.runIfDue(), 60 * MINUTE_MS).unref();
  }

  async runIfDue(): Promise<void> {
    const { file, environment, isOn, check } = this.#parts;
    const isDue = Math.abs(Date.now() - file.read().value.checkedAt) >= DAY_MS;
    if (this.#isChecking || !isDue || !isOn()) return;
    this.#isChecking = true;
    try {
      if ((await environment.read()).PI_OFFLINE) return;
      await file.update(() => ({ checkedAt: Date.now() }));
      await check(AbortSignal.timeout(MINUTE_MS));
    } catch {
      // Nobody asked, and a laptop is often offline. Tomorrow will do.
    } finally {
      this.#isChecking = false;
    }
  }
}
