import { randomUUID } from 'node:crypto';
import { PierError, type Problem } from '../../shared/problem.ts';
import { ERRAND_VARIABLE, LEASE_VARIABLE, NONCE_VARIABLE, PROOF_KEY, type Proof } from '../companion/protocol.ts';
import { tryParseObject } from '../platform/json.ts';
import { killMarked, MARK_VARIABLE } from '../processes/marks.ts';
import { RemotePi } from '../remote/remote-pi.ts';
import { PiProcess } from '../rpc/pi-process.ts';
import type { PiRecord } from '../rpc/records.ts';
import type { Broker, Lease, Leaseholder } from '../secrets/broker.ts';
import { type LaunchedPi, type PiStart, startLocalPi } from './launched-pi.ts';

const NO_PROOF: Problem = {
  code: 'gate',
  message: 'Pier’s permission gate did not load in pi, so pi was stopped before any tool could run.',
  hint: 'Send the prompt again. If this keeps happening, reinstall Pier.',
};

type Gatekeeper = Required<Pick<Leaseholder, 'needsGate' | 'judge' | 'checkIn'>>;

/** A pi with a lease, which opens no gateway except while its gate is proved to be in place. */
export class GatedPi {
  readonly child: LaunchedPi;
  /** The same, where pi runs on a host. */
  readonly remote: RemotePi | undefined;
  readonly rpc: PiProcess;
  readonly ended: Promise<void>;
  /** Why Pier itself ended the process. */
  fault: Problem | undefined;

  readonly #start: PiStart;
  readonly #lease: Lease;
  readonly #nonce = randomUUID();
  #isProved = false;
  #isStopping = false;

  constructor(start: PiStart, broker: Broker, gatekeeper: Gatekeeper, onRecord: (record: PiRecord) => void) {
    const { plan, sessionFile, mark } = start;
    this.#start = start;
    this.#lease = broker.lease({
      access: plan,
      isOpen: () => this.#isProved,
      needsGate: gatekeeper.needsGate,
      judge: (request, left) => gatekeeper.judge({ ...request, pid: this.child.localPid(request.pid) }, left),
      checkIn: ({ pid }) => gatekeeper.checkIn({ pid: this.child.localPid(pid) }),
    });
    const env = {
      ...plan.env,
      [LEASE_VARIABLE]: this.#lease.token,
      [NONCE_VARIABLE]: this.#nonce,
      [MARK_VARIABLE]: mark,
      ...(!sessionFile && { [ERRAND_VARIABLE]: '1' }),
    };
    this.remote = plan.remote && new RemotePi({ ...start, remote: plan.remote, env, brokerOrigin: broker.origin });
    this.child = this.remote ?? startLocalPi(start, env);
    this.rpc = new PiProcess(this.child, (record) => this.#receive(record, onRecord));
    this.ended = this.rpc.ended.then(async () => {
      const wasKilled = !this.#isStopping || this.fault;
      this.#endLease();
      // A pi that is killed leaves its shell commands running.
      if (wasKilled) await killMarked(mark);
    });
  }

  get isProved(): boolean {
    return this.#isProved;
  }

  get isStopping(): boolean {
    return this.#isStopping;
  }

  requireProof(): void {
    if (!this.#isProved) this.fail(NO_PROOF);
    if (this.fault) throw new PierError(this.fault);
  }

  fail(problem: Problem): void {
    this.fault ??= problem;
    this.#endLease();
    this.rpc.kill();
  }

  async stop(): Promise<void> {
    this.#endLease();
    await this.rpc.stop();
    await this.ended;
  }

  #endLease(): void {
    this.#isStopping = true;
    this.#lease.end();
  }

  #receive(record: PiRecord, passOn: (record: PiRecord) => void): void {
    if (this.fault?.code === 'gate') return;
    if (record.type === 'extension_ui_request' && record.method === 'setStatus' && record.statusKey === PROOF_KEY)
      this.#isProved = this.#holds(tryParseObject(record.statusText ?? '') as Proof | undefined);
    else if (record.type === 'agent_start' && !this.#isProved) this.fail(NO_PROOF);
    else passOn(record);
  }

  /** A proof holds for this launch, this folder and this session. One that is withdrawn arrives empty. */
  #holds(proof: Proof | undefined): boolean {
    const { place } = this.child;
    return (
      place !== undefined &&
      proof?.nonce === this.#nonce &&
      proof.cwd === place.cwd &&
      proof.sessionFile === (this.#start.sessionFile && place.sessionFile)
    );
  }
}
