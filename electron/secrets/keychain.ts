import type * as Keytar from 'keytar';
import { messageOf, type Problem } from '../../shared/problem.ts';
import { endsWithin, Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';

/** Long enough to type a password into the system's unlock prompt. */
const PATIENCE_MS = 60_000;
const PROBE_PATIENCE_MS = 3000;

/** The OS keychain, read once for each secret. Where it cannot be used, secrets live in memory until Pier quits. */
export class Keychain {
  readonly changed = new Signal();
  /** Resolves when `fault` first tells the truth. */
  readonly probed: Promise<unknown>;
  /** Why the last use of the keychain failed. */
  fault: string | undefined;

  readonly #service: string;
  readonly #secrets = new Map<string, string>();
  readonly #unsaved = new Set<string>();
  readonly #absent = new Set<string>();
  /** One at a time, so that the user never faces a stack of unlock prompts. */
  readonly #calls = new Serial();

  constructor(homeId: string) {
    this.#service = `Pier ${homeId}`;
    // Looking up what is not there shows whether a keychain answers, without asking to unlock it.
    this.probed = this.#calls.run(() =>
      this.#use((keytar) => keytar.getPassword(this.#service, 'probe'), PROBE_PATIENCE_MS),
    );
  }

  /** After a failure only `retry` asks again, so a refused prompt comes back when the user acts and never in a loop. */
  async read(account: string, retry: boolean): Promise<string | undefined> {
    const mustAsk = (): boolean => !this.#secrets.has(account) && (retry || !(this.fault || this.#absent.has(account)));
    if (mustAsk()) {
      await this.#calls.run(async () => {
        const secret = mustAsk() ? await this.#use((keytar) => keytar.getPassword(this.#service, account)) : undefined;
        if (secret) this.#secrets.set(account, secret);
        if (secret === null) this.#absent.add(account);
      });
    }
    return this.#secrets.get(account);
  }

  /** Also saves whatever the keychain refused earlier. */
  write(account: string, secret: string): Promise<void> {
    return this.#calls.run(async () => {
      this.#secrets.set(account, secret);
      for (const unsaved of this.#unsaved.add(account)) {
        await this.#use((keytar) => keytar.setPassword(this.#service, unsaved, this.#secrets.get(unsaved) ?? ''));
        if (this.fault) return;
        this.#unsaved.delete(unsaved);
      }
    });
  }

  remove(account: string): Promise<void> {
    return this.#calls.run(async () => {
      await this.#use((keytar) => keytar.deletePassword(this.#service, account));
      this.#secrets.delete(account);
      this.#unsaved.delete(account);
    });
  }

  /** Whether it can be had with no keychain. */
  holds(account: string): boolean {
    return this.#secrets.has(account);
  }

  isInMemoryOnly(account: string): boolean {
    return this.#unsaved.has(account);
  }

  /** The secrets in use, for keeping them out of logs. */
  get known(): string[] {
    return [...this.#secrets.values()];
  }

  get problem(): Problem | undefined {
    if (!this.fault && this.#unsaved.size === 0) return undefined;
    return {
      code: 'key',
      message: `The system keychain ${this.fault ? 'cannot' : 'could not'} be used, so keys are kept in memory only until Pier quits.`,
      details: this.fault,
      hint:
        process.platform === 'linux'
          ? 'Start or unlock GNOME Keyring, KWallet or KeePassXC, then save the key again.'
          : 'Unlock it and allow Pier to use it, then save the key again.',
    };
  }

  async #use<T>(action: (keytar: typeof Keytar) => Promise<T>, patience: number = PATIENCE_MS): Promise<T | undefined> {
    try {
      if (process.env.PIER_KEYCHAIN === 'off') throw new Error('PIER_KEYCHAIN is off');
      // Loaded here because loading fails where libsecret is missing.
      const result = import('keytar').then((module) => action(module.default));
      if (!(await endsWithin(patience, result))) throw new Error('it did not answer');
      const value = await result;
      this.#report(undefined);
      return value;
    } catch (error) {
      // Chromium puts this address in place of a D-Bus session that is not there.
      const hasNoBus = process.env.DBUS_SESSION_BUS_ADDRESS === 'disabled:';
      this.#report(hasNoBus ? 'there is no desktop session' : messageOf(error).split('\n')[0]);
      return undefined;
    }
  }

  #report(fault: string | undefined): void {
    if (fault === this.fault) return;
    this.fault = fault;
    this.changed.emit();
  }
}
