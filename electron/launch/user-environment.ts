import { Signal } from '../platform/signal.ts';
import { credentialsIn } from './environment.ts';
import { type Environment, readLoginEnvironment } from './login-environment.ts';

/** The user's variables, before any is withheld. */
export class UserEnvironment {
  readonly changed = new Signal();
  #login = readLoginEnvironment();
  #adopted: Environment = {};

  async read(): Promise<Environment> {
    return { ...this.#adopted, ...(await this.#login) };
  }

  /** Runs the login shell again. */
  reread(): Promise<Environment> {
    this.#login = readLoginEnvironment();
    void this.#login.then(() => this.changed.emit());
    return this.read();
  }

  /** The names that pi gets only if its profile passes them on. */
  async withheld(): Promise<string[]> {
    return Object.keys(credentialsIn(await this.read())).sort();
  }

  /** Takes the credentials that `pier` kept out of this process's own environment, where the agent could read them. */
  adopt(variables: Environment): void {
    this.#adopted = { ...credentialsIn(variables), ...this.#adopted };
    this.changed.emit();
  }
}
