import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { execa, type ResultPromise } from 'execa';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { endsWithin } from '../platform/async.ts';
import { tryParseObject } from '../platform/json.ts';
import { LineSplitter } from '../platform/lines.ts';
import { LastWords } from '../processes/last-words.ts';
import { killMarked, MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { bootstrapScript } from './bootstrap.ts';
import { type FromHost, fromHostSchema, type Said } from './from-host.ts';
import { keepAlive, MAX_MESSAGE_BYTES, NODE_NEEDED, type ToHost, toLine } from './protocol.ts';
import type { Reach } from './reach.ts';
import { explainNoLink, shellCommand } from './ssh.ts';

/** Long enough to touch a hardware key or to unlock an agent. */
const CONNECT_MS = 45_000;
/** For ssh to leave by itself, and for its last words to arrive. */
const PARTING_MS = 500;
const NOT_STARTED = 127;

/** One connection to a host, with the relay at its other end. When it ends, so does all that runs there. */
export class Link {
  /** Resolves, once nothing of it is left on this machine, with why it ended. */
  readonly ended: Promise<Problem>;
  readonly #reach: Reach;
  readonly #child: ResultPromise<{ stdio: ['pipe', 'pipe', 'pipe']; buffer: false; reject: false }>;
  readonly #over = new AbortController();
  readonly #awaited = new Map<string, PromiseWithResolvers<FromHost>>();
  #pulse: ReturnType<typeof keepAlive> | undefined;
  #cause: Problem | undefined;
  #lastWords = new LastWords();

  constructor(reach: Reach, mark: string, onMessage: (message: FromHost) => void = () => {}) {
    const [file = '', ...args] = shellCommand(reach.remote);
    this.#reach = reach;
    this.#child = execa(file, args, {
      cwd: homedir(),
      env: { ...reach.environment, SSH_ASKPASS_REQUIRE: 'never', [MARK_VARIABLE]: mark },
      extendEnv: false,
      stdio: onlyStdio('pipe', 'pipe', 'pipe'),
      buffer: false,
      reject: false,
      detached: process.platform !== 'win32', // With no terminal, not even a jump host can prompt.
    });
    const lines = new LineSplitter(MAX_MESSAGE_BYTES, () => {});
    this.#child.stdout.on('data', (chunk: Buffer) => {
      this.#pulse?.heard();
      try {
        for (const line of lines.split(chunk)) if (!this.#cause) this.#receive(line, onMessage);
      } catch (error) {
        this.close(problemOf(error));
      }
    });
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => this.#lastWords.hear(text));
    this.#child.stdin.on('error', () => {}); // The exit is what gets reported.
    this.ended = this.#awaitEnd(mark);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Starts the relay, which enters the folder and says what the host has. */
  async open(parcel?: string): Promise<Said<'opened'>> {
    const { remote, relay, folder, piVersion } = this.#reach;
    const source = await readFile(relay);
    const hello = this.next('hello');
    this.#child.stdin.write(bootstrapScript(source.length, remote.node));
    if (!(await endsWithin(CONNECT_MS, hello)))
      this.close(this.#problem(explainNoLink(remote, 'timed out', true), 'timed_out'));
    await hello;
    this.#lastWords = new LastWords();

    const keepAliveMs = (remote.keep_alive_seconds ?? 5) * 1000;
    this.#child.stdin.write(source);
    this.send({ type: 'open', folder, piVersion, parcel, keepAliveMs });
    this.#pulse = keepAlive(
      keepAliveMs,
      () => this.send({ type: 'ping' }),
      () => this.close(this.#lost('went silent')),
    );
    if (this.#over.signal.aborted) this.#pulse.stop();
    return this.next('opened');
  }

  next<Type extends FromHost['type']>(type: Type): Promise<Said<Type>> {
    const awaited = this.#awaited.get(type) ?? Promise.withResolvers();
    this.#awaited.set(type, awaited);
    return this.whileOpen(awaited.promise as Promise<Said<Type>>);
  }

  whileOpen<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.ended.then((problem) => Promise.reject(new PierError(problem)))]);
  }

  send(message: ToHost): void {
    if (this.#child.stdin.writable) this.#child.stdin.write(toLine(message));
  }

  /** For bulk, which must not pile up in memory. */
  async sendPaced(message: ToHost): Promise<void> {
    const { stdin } = this.#child;
    this.send(message);
    if (stdin.writable && !stdin.writableNeedDrain) return;
    await once(stdin, 'drain', { signal: this.#over.signal }).catch(async () => {
      throw new PierError(await this.ended);
    });
  }

  /** The first cause stands. */
  close(cause: Problem = this.#lost('was closed')): void {
    this.#cause ??= cause;
    this.#child.stdin.end();
    this.#over.abort();
  }

  #receive(line: string, onMessage: (message: FromHost) => void): void {
    const { data: message } = fromHostSchema.safeParse(tryParseObject(line));
    if (!message) return this.#pulse ? undefined : this.#lastWords.hear(`${line}\n`); // A banner, or a login script's words.
    if (message.type === 'failed') return this.close(this.#explain(message));
    onMessage(message);
    this.#awaited.get(message.type)?.resolve(message);
    this.#awaited.delete(message.type);
  }

  #problem(words: Pick<Problem, 'message' | 'hint'>, code: Problem['code'] = 'unreachable'): Problem {
    return { code, ...words, place: profilePlace(this.#reach.profile, 'Host') };
  }

  #lost(how: string): Problem {
    const message = `The connection to ${this.#reach.remote.host} ${how}, which stops pi there.`;
    return { code: 'unreachable', message, hint: 'Send a prompt to connect again and resume the conversation.' };
  }

  #explain({ reason, detail }: Said<'failed'>): Problem {
    const { remote, folder } = this.#reach;
    const words = {
      node: {
        message: `pi needs Node ${NODE_NEEDED} or later, and Pier found none on ${remote.host}.`,
        hint: 'Install it there, or give its path in the profile.',
      },
      folder: {
        message: `The working folder ${folder} on ${remote.host} ${detail}.`,
        hint: 'Choose another folder, or create this one there.',
      },
      other: {
        message: `Pier could not set pi up on ${remote.host}: ${detail}.`,
        hint: 'Check that your home folder there is writable and has room.',
      },
    };
    return this.#problem(words[reason], reason === 'other' ? 'internal' : 'not_found');
  }

  async #awaitEnd(mark: string): Promise<Problem> {
    const { nodeChildProcess: child } = this.#child;
    const gone = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    await Promise.race([gone, this.#child, once(this.#over.signal, 'abort')]);
    if (!(await endsWithin(PARTING_MS, this.#child))) this.#child.kill('SIGKILL');
    this.#over.abort();
    this.#pulse?.stop();
    await killMarked(mark); // A ProxyCommand.

    const said = this.#lastWords.text;
    const wasFound = said !== '' || (child.pid !== undefined && child.exitCode !== NOT_STARTED);
    this.#cause ??= this.#pulse
      ? this.#lost('was lost')
      : this.#problem(explainNoLink(this.#reach.remote, said, wasFound));
    // A banner says nothing about a folder, or about pi's own end.
    const isAboutLink = this.#cause.code === 'unreachable' || !this.#pulse;
    return { ...(isAboutLink && said && { details: said }), ...this.#cause };
  }
}
