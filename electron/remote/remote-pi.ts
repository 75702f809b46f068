import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { problemOf } from '../../shared/problem.ts';
import { describeFolder } from '../../shared/remote-folder.ts';
import type { Bounds } from '../approvals/decision.ts';
import type { Look } from '../approvals/present.ts';
import type { LaunchedPi, PiStart } from '../launch/launched-pi.ts';
import type { Environment } from '../launch/login-environment.ts';
import { conversationCommand } from '../launch/plan.ts';
import { unexpectedStop } from '../rpc/pi-child.ts';
import type { FromHost, Said } from './from-host.ts';
import { Link } from './link.ts';
import { sendParcel } from './parcels.ts';
import { piCargo, toolCargo } from './pi-cargo.ts';
import type { RemotePlan } from './plan.ts';
import { piParcel, STAND_INS, TOOLS_PARCEL, toLine } from './protocol.ts';
import { SessionMirror } from './session-mirror.ts';
import { Sockets } from './sockets.ts';

interface Start extends PiStart {
  remote: RemotePlan;
  env: Environment;
  brokerOrigin: string;
}

/** A pi on a host, which looks to its `PiProcess` like one on this machine. */
export class RemotePi implements LaunchedPi {
  readonly stdin = new PassThrough();
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();
  readonly ready: Promise<void>;
  readonly ended: LaunchedPi['ended'];
  /** In the host's terms, once pi has started there. */
  place: (Said<'opened'> & Pick<Said<'started'>, 'pid' | 'sessionFile'>) | undefined;
  /** Whether something that pi read there as it started has changed since. */
  isStale = false;

  readonly #link: Link;
  readonly #brokerPort: number;
  readonly #sockets = new Sockets((message) => this.#link.send(message));
  readonly #mirror: SessionMirror | undefined;
  readonly #looks = new Map<number, (look: Look) => void>();
  #opened: Said<'opened'> | undefined;
  #lastLook = 0;

  constructor(start: Start) {
    const { plan, remote, sessionFile, brokerOrigin, mark } = start;
    this.#brokerPort = Number(new URL(brokerOrigin).port);
    this.#mirror = sessionFile ? new SessionMirror(sessionFile, plan.cwd) : undefined;
    this.#link = new Link(remote, mark, (message) => this.#receive(message));
    this.ended = this.#link.ended.finally(() => this.#sockets.close());
    this.ready = this.#start(start).catch((error) => this.#link.close(problemOf(error)));
    this.stdin.on('finish', () => this.place ?? this.#link.close());
  }

  /** Of the ssh on this machine. */
  get pid(): number | undefined {
    return this.#link.pid;
  }

  get bounds(): Bounds | undefined {
    if (!this.place) return undefined;
    const { cwd, home, dataFolder } = this.place;
    const host = { home, look: (path: string) => this.#look(path) };
    return { cwd, pierHome: dataFolder, scratch: `${dataFolder}/scratch`, host };
  }

  async hasJobs(): Promise<boolean> {
    this.#link.send({ type: 'jobs' });
    return (await this.#link.next('jobs').catch(() => undefined))?.hasJobs ?? false;
  }

  /** A sub-agent on the host could have the id that ssh has here. */
  localPid(reported: number): number {
    return (reported === this.place?.pid && this.pid) || -Math.abs(reported);
  }

  kill(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (signal === 'SIGTERM') this.#link.send({ type: 'terminate' });
    else this.#link.close();
  }

  async #start({ plan, model, sessionFile, remote, env }: Start): Promise<void> {
    const link = this.#link;
    const { parcel, passed, usesLogins } = remote;
    const opened = await link.open(parcel?.name);
    this.#opened = opened;
    if (opened.hasProject && this.#mirror?.isNew) this.#tellOfProject(plan.cwd);
    for await (const bytes of this.#mirror?.forHost(opened.cwd) ?? [])
      await link.sendPaced({ type: 'session', data: bytes.toString('base64') });
    if (!opened.hasPi) await sendParcel(link, piParcel(remote.piVersion), await piCargo(remote));
    if (opened.wantedTools === TOOLS_PARCEL) await sendParcel(link, TOOLS_PARCEL, await toolCargo(remote));
    if (parcel && !opened.hasParcel) await sendParcel(link, parcel.name, parcel.cargo);
    const [, ...args] = conversationCommand(plan, model, sessionFile && STAND_INS.sessionFile);
    link.send({ type: 'start', args, env, passed, usesLogins, files: plan.files, links: plan.links });
    await link.next('started');

    this.stdin.on('data', (chunk: Buffer) => link.send({ type: 'stdin', data: chunk.toString('base64') }));
    this.stdin.on('end', () => link.send({ type: 'stdin' }));
  }

  #tellOfProject(cwd: string): void {
    const message = `${describeFolder(cwd)} has a .pi/ of its own. It is left out, since Pier reviews no code on a host.`;
    this.stdout.write(toLine({ type: 'extension_ui_request', id: 'project', method: 'notify', message }));
  }

  #look(path: string): Promise<Look> {
    const id = ++this.#lastLook;
    const seen = new Promise<Look>((resolve) => this.#looks.set(id, resolve));
    this.#link.send({ type: 'look', id, path });
    return this.#link.whileOpen(seen).finally(() => this.#looks.delete(id));
  }

  #receive(message: FromHost): void {
    switch (message.type) {
      case 'started':
        this.place ??= this.#opened && { ...this.#opened, pid: message.pid, sessionFile: message.sessionFile };
        return;
      case 'stdout':
      case 'stderr':
        return void this[message.type].write(Buffer.from(message.data, 'base64'));
      case 'session':
        return this.place && this.#mirror?.append(Buffer.from(message.data, 'base64'));
      case 'socket':
        if (!message.isNew) return this.#sockets.receive(message);
        if (!this.#sockets.add(message.id, connect(this.#brokerPort, '127.0.0.1')))
          this.#link.send({ type: 'socket', id: message.id });
        return;
      case 'seen':
        return this.#looks.get(message.id)?.(message);
      case 'stale':
        this.isStale = true;
        return;
      case 'exit':
        return this.#link.close(unexpectedStop(message.how));
    }
  }
}
