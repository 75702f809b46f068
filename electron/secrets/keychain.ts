import { messageOf, PierError, type Problem } from '../../shared/problem.ts';
import { endsWithin, Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { keytarInChild, meansKeyringEnded, type Vault } from './keytar-in-child.ts';

/** Long enough to type a password into the system's unlock prompt. */
const PATIENCE_MS = 60_000;
const PROBE_PATIENCE_MS = 3000;
const QUIT_PATIENCE_MS = 10_000;
const PROBE = 'probe';

export const UNLOCK_HINT = 'Unlock the keychain and try again';

function describeFault(message: string): string | undefined {
  // Chromium puts this address in place of a D-Bus session that is not there.
  if (process.env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') return 'there is no desktop session';
  if (/locked collection/i.test(message)) return 'it is locked';
  if (/org\.freedesktop\.secrets was not provided/.test(message)) return 'none is running';
  return message.split('\n')[0];
}

/** The OS keychain, read once for each secret. Where it cannot be used, secrets live in memory until Pier quits. */
export class Keychain {
  readonly changed = new Signal();
  /** Resolves when `fault` first tells the truth. */
  readonly probed: Promise<unknown>;
  /** Why the last use of the keychain failed. */
  fault: string | undefined;
  /** Whether it has ever answered, so that a secret which cannot be read now is likely still in it. */
  isThere = false;

  readonly #service: string;
  readonly #secrets = new Map<string, string>();
  readonly #unsaved = new Set<string>();
  readonly #absent = new Set<string>();
  /** One at a time, so that the user never faces a stack of unlock prompts. */
  readonly #calls = new Serial();
  /** It cannot be cancelled, and until it returns it holds one of the four threads that files need too. */
  #lastCall: Promise<unknown> = Promise.resolve();
  readonly #quit = Promise.withResolvers<void>();
  readonly #givenUp = new AbortController();
  readonly #inChild: Vault;
  #needsChild = false;

  constructor(homeId: string, mark: string) {
    this.#inChild = keytarInChild(mark, this.#givenUp.signal);
    this.#service = `Pier ${homeId}`;
    // Looking up what is not there shows whether a keychain answers, without asking to unlock it.
    this.probed = this.#calls.run(() =>
      this.#use((keytar) => keytar.getPassword(this.#service, PROBE), PROBE_PATIENCE_MS),
    );
  }

  /** After a failure only `retry` asks again, so a refused prompt comes back when the user acts and never in a loop. */
  async read(account: string, retry: boolean): Promise<string | undefined> {
    const mustAsk = (): boolean => !this.#secrets.has(account) && (retry || !(this.fault || this.#absent.has(account)));
    if (mustAsk()) {
      await this.#calls.run(async () => {
        const secret = mustAsk() ? await this.#use((keytar) => this.#lookUp(keytar, account)) : undefined;
        if (secret) this.#secrets.set(account, secret);
        if (secret === null) this.#absent.add(account);
      });
    }
    return this.#secrets.get(account);
  }

  /** For whoever would replace a secret that is missing. It throws if the secret may only be locked away. */
  async readForCertain(account: string): Promise<string | undefined> {
    const secret = await this.read(account, true);
    if (secret !== undefined || !this.fault || !this.isThere) return secret;
    const message = `The stored keys cannot be read, because the system keychain cannot be used (${this.fault}).`;
    throw new PierError({ code: 'key', message, hint: `${UNLOCK_HINT}.` });
  }

  /** Also saves whatever the keychain refused earlier. */
  write(account: string, secret: string): Promise<void> {
    return this.#calls.run(async () => {
      this.#secrets.set(account, secret);
      this.#unsaved.add(account);
      await this.#saveUnsaved();
    });
  }

  /** Returns the accounts that may still be in the keychain. It stops at a fault, so as to ask for one unlock at most. */
  async remove(accounts: string[]): Promise<string[]> {
    if (accounts.length === 0) return [];
    return this.#calls.run(async () => {
      for (const account of accounts) {
        this.#secrets.delete(account);
        this.#unsaved.delete(account);
      }
      await this.#saveUnsaved(); // What replaces them must be safe first.
      if (this.#unsaved.size > 0) return accounts;
      for (const [index, account] of accounts.entries()) {
        await this.#use((keytar) => this.#delete(keytar, account));
        if (this.fault) return accounts.slice(index);
      }
      return [];
    });
  }

  /** From now on no call waits for long. Gives what is only in memory a last chance to be saved. */
  close(): Promise<void> {
    this.#quit.resolve();
    return this.#calls.run(() => this.#saveUnsaved());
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

  async #saveUnsaved(): Promise<void> {
    for (const account of this.#unsaved) {
      await this.#use((keytar) => keytar.setPassword(this.#service, account, this.#secrets.get(account) ?? ''));
      if (this.fault) return;
      this.#unsaved.delete(account);
    }
  }

  async #lookUp(keytar: Vault, account: string): Promise<string | null> {
    const secret = await keytar.getPassword(this.#service, account);
    if (secret === null) await this.#requireUnlocked(keytar);
    return secret;
  }

  async #delete(keytar: Vault, account: string): Promise<void> {
    if (await keytar.deletePassword(this.#service, account)) return;
    await this.#requireUnlocked(keytar);
    await keytar.deletePassword(this.#service, account); // The user may have unlocked it only now.
  }

  /** libsecret answers “there is none” for a secret that stays locked. Only a write tells the two apart. */
  async #requireUnlocked(keytar: Vault): Promise<void> {
    await keytar.setPassword(this.#service, PROBE, PROBE);
    await keytar.deletePassword(this.#service, PROBE);
  }

  async #awaitLastCall(patience: number): Promise<void> {
    const call = this.#lastCall;
    const atQuit = this.#quit.promise.then(async () => {
      if (!this.#givenUp.signal.aborted && !(await endsWithin(QUIT_PATIENCE_MS, call))) this.#givenUp.abort();
      return !this.#givenUp.signal.aborted;
    });
    if (!(await Promise.race([endsWithin(patience, call), atQuit]))) throw new Error('it did not answer');
  }

  async #call<T>(action: (keytar: Vault) => Promise<T>): Promise<T> {
    if (this.#needsChild) return action(this.#inChild);
    // Loaded here because loading fails where libsecret is missing.
    return action((await import('keytar')).default).catch((error) => {
      this.#needsChild = meansKeyringEnded(messageOf(error));
      return this.#needsChild ? action(this.#inChild) : Promise.reject(error);
    });
  }

  async #use<T>(action: (keytar: Vault) => Promise<T>, patience: number = PATIENCE_MS): Promise<T | undefined> {
    try {
      if (process.env.PIER_KEYCHAIN === 'off') throw new Error('PIER_KEYCHAIN is off');
      await this.#awaitLastCall(patience);
      const result = this.#call(action);
      this.#lastCall = result;
      await this.#awaitLastCall(patience);
      const value = await result;
      this.isThere = true;
      this.#report(undefined);
      return value;
    } catch (error) {
      this.#report(describeFault(messageOf(error)));
      return undefined;
    }
  }

  #report(fault: string | undefined): void {
    if (fault === this.fault) return;
    this.fault = fault;
    this.changed.emit();
  }
}
