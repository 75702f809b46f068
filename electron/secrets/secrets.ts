import type { Place } from '../../shared/place.ts';
import { PierError } from '../../shared/problem.ts';
import type { Home } from '../home/home.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { AgreedReferences, type Reference } from './agreed-references.ts';
import { KeyCommands } from './key-commands.ts';
import { type Keychain, UNLOCK_HINT } from './keychain.ts';
import { expandVariables, type StoredValue } from './references.ts';
import type { Slot } from './slots.ts';

/** Whose secret it is: a gateway's, or an MCP server's. */
export interface Owner {
  /** Stable, for the record of what the user agreed to. */
  id: string;
  /** As a message names it. */
  label: string;
  place: Place;
  /** What a message calls the secret, if it is neither a key nor a header. */
  subject?: string;
  /** A way to enter its key in a terminal. */
  keyCommand?: string;
}

export function gatewayOwner(id: string): Owner {
  const keyCommand = `pier gateway add ${id} --key-stdin`;
  return { id, label: `the gateway “${id}”`, place: { section: 'gateways', id }, keyCommand };
}

type Refuse = (fault: string, hint: string, details?: string) => PierError;

/** Turns what stands in a file into the secret that it stands for. */
export class Secrets {
  readonly agreed: AgreedReferences;
  readonly #keychain: Keychain;
  readonly #environment: UserEnvironment;
  readonly #commands: KeyCommands;
  readonly #expanded = new Set<string>();

  constructor(home: Home, keychain: Keychain, environment: UserEnvironment, mark: string) {
    this.#keychain = keychain;
    this.#environment = environment;
    this.#commands = new KeyCommands(environment, mark);
    this.agreed = new AgreedReferences(home);
  }

  /** The secrets in use, for keeping them out of logs. */
  get known(): string[] {
    return [...this.#keychain.known, ...this.#commands.known, ...this.#expanded];
  }

  /**
   * The secret of a slot, provided that it is bound to the origin to which it is about to be sent. Pass `retry` only
   * for what the user just asked for: it may bring back a prompt that they refused.
   */
  async resolve(slot: Slot, owner: Owner, origin: string, retry: boolean): Promise<string> {
    const { value, header } = slot;
    const refuse: Refuse = (fault, hint, details) => {
      const message = `${owner.subject ?? (header ? `The header ${header.name}` : 'The key')} of ${owner.label} ${fault}.`;
      return new PierError({ code: 'key', message, hint, details, place: owner.place });
    };
    const page = owner.place.section === 'gateways' ? 'Gateways' : 'Profiles';
    const typeAgain = `Enter it again under ${page}${header || !owner.keyCommand ? '' : `, or with \`${owner.keyCommand}\``}.`;

    if (slot.origin !== origin) throw refuse(`was saved for ${slot.origin}, so it is not sent to ${origin}`, typeAgain);
    if (value.kind === 'literal') return value.text;
    if (value.kind === 'keychain') return this.#fromKeychain(value.account, retry, refuse, typeAgain);

    if (this.awaitsAgreement(value, owner, origin)) {
      const source = value.kind === 'command' ? 'a command that you have not approved' : 'a variable not yet approved';
      throw refuse(`comes from ${source} for ${origin}`, `Look at it under ${page}, and allow it there.`);
    }
    const secret = await this.#fromReference(value, retry, refuse);
    if (!/^[ -~]+$/.test(secret))
      throw refuse('holds a line break or a character that cannot be sent in a header', 'Correct its source.');
    await this.agree(value, owner, origin);
    return secret;
  }

  /** The secret if it can be had without running anything, for recognising it where it must not be. */
  async peek({ value }: Slot): Promise<string[]> {
    if (value.kind === 'literal') return [value.text];
    if (value.kind === 'command') return [this.#commands.secretOf(value.command) ?? []].flat();
    if (value.kind === 'keychain') return [(await this.#keychain.read(value.account, false)) ?? []].flat();
    const environment = await this.#environment.read();
    return value.names.flatMap((name) => environment[name] ?? []);
  }

  /** Whether resolving it would run a command, which may ask for a fingerprint. */
  wouldRun(value: StoredValue): boolean {
    return value.kind === 'command' && !this.#commands.hasRun(value.command);
  }

  awaitsAgreement(value: StoredValue, owner: Owner, origin: string): boolean {
    const isReference = value.kind === 'variables' || value.kind === 'command';
    return isReference && this.agreed.standing(owner.id, value, origin) === 'unagreed';
  }

  /** For a reference that the user has typed, or has seen and allowed. */
  async agree(value: StoredValue, owner: Owner, origin: string): Promise<void> {
    if (value.kind === 'variables' || value.kind === 'command') await this.agreed.agree(owner.id, value, origin);
  }

  /** After a refusal: a command may print a token that expires. */
  expire({ value }: Slot): void {
    if (value.kind === 'command') this.#commands.forget(value.command);
  }

  async #fromKeychain(account: string, retry: boolean, refuse: Refuse, typeAgain: string): Promise<string> {
    const secret = await this.#keychain.read(account, retry);
    if (secret !== undefined) return secret;
    if (!this.#keychain.fault) throw refuse('is not in the system keychain', typeAgain);
    throw refuse(
      `cannot be read, because the system keychain cannot be used (${this.#keychain.fault})`,
      `${UNLOCK_HINT}, or enter it again to use it until Pier quits.`,
    );
  }

  async #fromReference(value: Reference, retry: boolean, refuse: Refuse): Promise<string> {
    if (value.kind === 'command') {
      const outcome = await this.#commands.run(value.command, retry);
      if ('secret' in outcome) return outcome.secret;
      throw refuse(`comes from a command that ${outcome.fault}`, 'Try the command in a terminal.', outcome.details);
    }
    let environment = await this.#environment.read();
    // The user may have just added it to their shell's start-up file.
    if (retry && value.names.some((name) => !environment[name])) environment = await this.#environment.reread();
    return expandVariables(value.text, (name) => {
      const secret = environment[name]?.trim();
      if (!secret) {
        const hint = 'Export it in your shell’s start-up file, or enter the value itself.';
        throw refuse(`comes from the variable ${name}, which is not set`, hint);
      }
      this.#expanded.add(secret);
      return secret;
    });
  }
}
