import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, machine, type } from 'node:os';
import { join } from 'node:path';
import { messageOf, PierError } from '../../../shared/problem.ts';
import { HOST_SCRATCH } from '../../../shared/remote-folder.ts';
import { lookAt } from '../../approvals/present.ts';
import { contextRevision } from '../../launch/context-revision.ts';
import { endsWithin } from '../../platform/async.ts';
import { listenOnLoopback } from '../../platform/loopback.ts';
import { expandTilde, realFolder } from '../../platform/paths.ts';
import { hasJobs, killMarked } from '../../processes/marks.ts';
import type { FromHost } from '../from-host.ts';
import { type Opening, type Order, TOOLS_PARCEL, type ToHost } from '../protocol.ts';
import { Sockets } from '../sockets.ts';
import { findPi } from './find-pi.ts';
import { launchPi, signedInProviders } from './launch.ts';
import { toolFolders, wantsTools } from './search-tools.ts';
import { SessionCopy } from './session-copy.ts';
import { makeFolder, Store } from './store.ts';

/** A healthy pi leaves within a second, and may have a refreshed login to save. */
const GRACE_MS = 1000;
/** After an exit, for the pipes to drain. A background job may hold them open for good. */
const DRAIN_MS = 200;
const TIDY_EVERY_MS = 3_600_000;

/** One launch on a host: its files, its pi, and that pi's way back to Pier. */
export class Relay {
  readonly #send: (message: FromHost) => void;
  readonly #opening: Opening;
  readonly #store = new Store();
  readonly #mark = randomUUID();
  readonly #sockets = new Sockets((message) => this.#send(message));
  readonly #session = new SessionCopy(this.#store.launch, (bytes) => this.#pass('session', bytes));
  #cwd = '';
  #isClosed = false;
  #pi: ChildProcessWithoutNullStreams | undefined;
  #exited: Promise<string> | undefined;
  #isStale: (() => boolean) | undefined;

  constructor(opening: Opening, send: (message: FromHost) => void) {
    this.#opening = opening;
    this.#send = send;
  }

  open(): void {
    const { folder = makeFolder(join(this.#store.launch, 'work')), piVersion, parcel } = this.#opening;
    if (folder.startsWith(HOST_SCRATCH)) makeFolder(expandTilde(folder));
    try {
      this.#cwd = realFolder(folder);
    } catch (error) {
      const fault =
        error instanceof PierError && /(does not|is a file|may not)[^/]*(?=\.$)/.exec(error.problem.message);
      return this.#send({ type: 'failed', reason: 'folder', detail: fault ? fault[0] : messageOf(error) });
    }
    this.#send({
      type: 'opened',
      ...{ home: realpathSync(homedir()), dataFolder: this.#store.path, cwd: this.#cwd },
      ...{ system: `${type()} ${machine()}`, node: process.versions.node },
      hasPi: findPi(this.#store, piVersion) !== undefined,
      hasParcel: parcel !== undefined && existsSync(this.#store.parcel(parcel)),
      wantedTools: wantsTools(this.#store) ? TOOLS_PARCEL : undefined,
      hasProject: this.#cwd !== realpathSync(homedir()) && existsSync(join(this.#cwd, '.pi')),
    });
    this.#tidy();
  }

  async receive(message: ToHost): Promise<void> {
    const bytes = Buffer.from(('data' in message && message.type !== 'socket' && message.data) || '', 'base64');
    switch (message.type) {
      case 'file':
        return this.#store.append(message.parcel, message.path, bytes, message.isExecutable);
      case 'link':
        return this.#store.link(message.parcel, message.path, message.target);
      case 'seal':
        return this.#store.seal(message.parcel);
      case 'session':
        return this.#session.restore(bytes);
      case 'start':
        return this.#start(message);
      case 'stdin':
        return void (message.data === undefined ? this.#pi?.stdin.end() : this.#pi?.stdin.write(bytes));
      case 'terminate':
        return void this.#pi?.kill();
      case 'jobs':
        return this.#send({ type: 'jobs', hasJobs: await hasJobs(this.#mark, this.#pi?.pid).catch(() => false) });
      case 'socket':
        return this.#sockets.receive(message);
      case 'look': {
        const own = { pierHome: this.#store.path, scratch: join(this.#store.path, 'scratch') };
        return this.#send({ type: 'seen', id: message.id, ...(await lookAt(message.path, own)) });
      }
    }
  }

  beat(): void {
    if (this.#pi) this.#session.flush();
    this.#send({ type: this.#isStale?.() ? 'stale' : 'ping' });
  }

  /** Leaves no process and no file of this launch. */
  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#exited) {
      this.#pi?.kill();
      if (!(await endsWithin(GRACE_MS, this.#exited))) this.#pi?.kill('SIGKILL');
      await killMarked(this.#mark).catch(() => {}); // A host with neither /proc nor a ps that shows variables.
      this.#session.flush();
    }
    this.#store.close();
  }

  async #start(order: Order): Promise<void> {
    const { piVersion, parcel = 'none' } = this.#opening;
    const [store, session, cwd] = [this.#store, this.#session, this.#cwd];
    const script = findPi(store, piVersion);
    if (!script) throw new Error(`pi ${piVersion} is not complete in ${store.path}`);
    let lastSocket = 0;
    const server = createServer((socket) => {
      const id = ++lastSocket;
      if (this.#sockets.add(id, socket)) this.#send({ type: 'socket', id, isNew: true });
    });
    const agentDir = join(store.launch, 'agent');
    const places = {
      ...{ agentDir, files: store.parcel(parcel), sessionDir: session.folder, sessionFile: session.path },
      broker: await listenOnLoopback(server),
    };
    const tools = { downloaded: makeFolder(join(store.path, 'bin')), sent: await toolFolders(store) };
    if (this.#isClosed) return;
    const readContext = (): string => contextRevision({ cwd, agentDir: store.path, resources: [] });
    const context = readContext();
    const providers = signedInProviders();
    this.#isStale = () =>
      (order.usesLogins && signedInProviders() !== providers) || (session.isEmpty && readContext() !== context);
    session.follow();

    const pi = launchPi(order, { script, cwd, places, mark: this.#mark, tools });
    this.#pi = pi;
    this.#exited = new Promise((resolve) => {
      pi.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      pi.on('error', (error) => resolve(error.message));
    });
    const drained = new Promise((resolve) => pi.on('close', resolve));
    this.#send({ type: 'started', pid: pi.pid ?? 0, sessionFile: session.path });
    pi.stdin.on('error', () => {}); // The exit is what gets reported.
    pi.stderr.on('data', (chunk: Buffer) => this.#pass('stderr', chunk));
    pi.stdout.on('data', (chunk: Buffer) => {
      session.flush(); // Pier looks at the file when it hears that a turn has ended.
      this.#pass('stdout', chunk);
    });

    const how = await this.#exited;
    await endsWithin(DRAIN_MS, drained);
    await this.close();
    this.#send({ type: 'exit', how });
  }

  #pass(type: 'stdout' | 'stderr' | 'session', bytes: Buffer): void {
    this.#send({ type, data: bytes.toString('base64') });
  }

  #tidy(): void {
    setTimeout(() => this.#tidy(), TIDY_EVERY_MS);
    try {
      this.#store.tidy();
    } catch {
      // Another launch is doing the same.
    }
  }
}
