import { randomUUID } from 'node:crypto';
import type { ImageContent } from '@earendil-works/pi-ai';
import type { RpcCommand } from '@earendil-works/pi-coding-agent';
import { splitModel } from '../../shared/models.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { type Image, messageText, type SlashCommand } from '../../shared/prompt.ts';
import type { ThinkingLevel } from '../../shared/thinking.ts';
import type { ProcessState } from '../../shared/topics.ts';
import {
  ERRAND_VARIABLE,
  type Errands,
  LEASE_VARIABLE,
  NONCE_VARIABLE,
  PRIME_COMMAND,
  PROOF_KEY,
  type Proof,
  RETRACT_COMMAND,
} from '../companion/protocol.ts';
import { NO_SHELL } from '../guard/protocol.ts';
import { has } from '../installs/features.ts';
import { endsWithin, Serial, whenAborted } from '../platform/async.ts';
import { parseJsonLine } from '../platform/lines.ts';
import { Signal } from '../platform/signal.ts';
import { hasJobs, killMarked, MARK_VARIABLE } from '../processes/marks.ts';
import { STAND_INS } from '../remote/protocol.ts';
import { RemotePi } from '../remote/remote-pi.ts';
import { ErrandChannel } from '../rpc/errand-channel.ts';
import { explainRefusal } from '../rpc/model-errors.ts';
import { PiProcess, type Success } from '../rpc/pi-process.ts';
import type { PiRecord } from '../rpc/records.ts';
import type { Broker, Lease } from '../secrets/broker.ts';
import type { AgentOwner } from './agent-owner.ts';
import { ExtensionLine } from './extension-line.ts';
import { conversationCommand, type LaunchPlan } from './plan.ts';

/** After being killed in mid-refresh of a login, pi waits 30 s for its own lock. */
const START_TIMEOUT_MS = 60_000;
/** For a pi between turns, where no time limit or stop would end the wait. */
const ANSWER_TIMEOUT_MS = 10_000;

const NO_PROOF: Problem = {
  code: 'gate',
  message: 'Pier’s permission gate did not load in pi, so pi was stopped before any tool could run.',
  hint: 'Send the prompt again. If this keeps happening, reinstall Pier.',
};

interface Terms {
  model: string;
  interrupted: AbortSignal;
  graceMs: number;
}

interface Extras {
  images?: Image[];
  thinking?: ThinkingLevel;
}

function imageBlocks(images: Image[] = []): ImageContent[] | undefined {
  return images.length > 0 ? images.map((image) => ({ type: 'image', ...image })) : undefined;
}

export interface AgentOptions {
  plan: LaunchPlan;
  /** Empty to leave the choice to pi. */
  model: string;
  conversation: string;
  /** A pi that runs an errand has none. */
  sessionFile?: string;
  mark: string;
  broker: Broker;
}

/** A launched pi, which gets no prompt and no gateway except while its gate is proved to be in place. */
export class Agent {
  readonly options: AgentOptions;
  readonly changed = new Signal();
  readonly ended: Promise<void>;
  readonly shellOutput = new Signal<[string]>();
  owner: AgentOwner | undefined;
  /** Set where pi runs on a host. */
  readonly remote: RemotePi | undefined;

  readonly #pi: PiProcess;
  readonly #lease: Lease;
  readonly #nonce = randomUUID();
  readonly #errands = new ErrandChannel();
  readonly #preparations = new Serial();
  readonly #extensions = new ExtensionLine((response) => this.#pi.send(response));
  #proof: Proof | undefined;
  /** The model that pi has confirmed. */
  #model: string | undefined;
  #isRunning = false;
  #settled = Promise.withResolvers<void>();
  #isStopping = false;
  /** Why Pier itself ended the process. */
  #fault: Problem | undefined;

  constructor(options: AgentOptions) {
    const { plan, model, sessionFile, mark, broker } = options;
    const { remote } = plan;
    const [file, ...args] = conversationCommand(
      plan,
      model,
      remote && sessionFile ? STAND_INS.sessionFile : sessionFile,
    );
    this.options = options;
    this.#lease = broker.lease({
      access: plan,
      isOpen: () => this.#proof !== undefined,
      needsGate: () => this.owner?.needsGate() ?? true,
      judge: async (request, left) =>
        this.owner?.judge({ ...request, pid: this.#localPid(request.pid) }, left) ?? {
          allow: false,
          reason: 'There is nobody to ask.',
        },
      checkIn: ({ pid }) => this.#steer(this.#localPid(pid)),
    });
    const env = {
      ...plan.env,
      [LEASE_VARIABLE]: this.#lease.token,
      [NONCE_VARIABLE]: this.#nonce,
      [MARK_VARIABLE]: mark,
      ...(!sessionFile && { [ERRAND_VARIABLE]: '1' }),
    };
    this.remote = remote && new RemotePi({ plan, remote, args, env, sessionFile, mark, brokerOrigin: broker.origin });
    this.#pi = new PiProcess(this.remote ?? { file, args, cwd: plan.cwd, env }, (record) => this.#receive(record));
    this.ended = this.#pi.ended.then(async () => {
      this.#lease.end();
      const wasKilled = !this.#isStopping || this.#fault;
      this.#isStopping = true;
      // A pi that is killed leaves its shell commands running.
      if (wasKilled) await killMarked(mark);
    });
  }

  get pid(): number | undefined {
    return this.#pi.pid;
  }

  get state(): ProcessState {
    if (this.#isStopping) return 'stopping';
    if (!this.#model) return 'starting';
    if (!this.owner) return 'spare';
    return this.#isRunning ? 'working' : 'idle';
  }

  workFor(owner: AgentOwner): void {
    this.owner = owner;
    this.#extensions.replay(owner);
  }

  async commands(): Promise<SlashCommand[]> {
    const { commands } = (await this.#pi.call({ type: 'get_commands' })).data;
    return commands.flatMap(({ name, description }) => (name.startsWith('pier-') ? [] : [{ name, description }]));
  }

  hasJobs(): Promise<boolean> {
    return this.remote?.hasJobs() ?? hasJobs(this.options.mark, this.pid);
  }

  /** A pi that is blocked has none, and so is replaced. */
  async hasEntry(id: string): Promise<boolean> {
    const answer = this.#pi.call({ type: 'get_entries', since: id }).then(
      () => true,
      () => false,
    );
    return (await endsWithin(ANSWER_TIMEOUT_MS, answer)) && answer;
  }

  /** Does in advance all the work that would delay a first prompt. */
  prime(model: string): Promise<void> {
    return this.#prepare(model, async () => {
      if (has(this.options.plan, 'priming')) await this.#command(PRIME_COMMAND);
    });
  }

  /** The model that pi has, once it has started. */
  currentModel(): Promise<string> {
    return this.#guarded(async () => {
      await this.remote?.ready; // Sending pi over a slow line may take any time.
      const state = this.#pi.call({ type: 'get_state' });
      if (!(await endsWithin(START_TIMEOUT_MS, state)))
        this.#fail({ code: 'timed_out', message: 'pi did not start within a minute.', hint: 'Try again.' });
      const { model } = (await state).data;
      this.#requireProof();
      return `${model?.provider}/${model?.id}`;
    });
  }

  async errand<Name extends keyof Errands>(
    name: Name,
    input: Errands[Name]['input'],
    onNews?: (news: Errands[Name]['news']) => void,
  ): Promise<Errands[Name]['result']> {
    await this.currentModel();
    return this.#errands.run(name, input, (message) => this.#pi.call({ type: 'prompt', message }), onNews);
  }

  /** Takes back the last prompt, which got no answer. */
  async retract(model: string): Promise<void> {
    await this.#prepare(model);
    await this.#preparations.run(() => this.#command(RETRACT_COMMAND));
  }

  /** Resolves when pi has nothing left to do. */
  async prompt(
    text: string,
    model: string,
    interrupted: AbortSignal,
    graceMs: number,
    extras: Extras = {},
  ): Promise<void> {
    try {
      await Promise.race([this.#prepare(model), whenAborted(interrupted)]);
      if (!interrupted.aborted) await this.#run(text, extras, interrupted, graceMs);
    } catch (error) {
      throw explainRefusal(error, model, this.options.plan);
    }
  }

  /** Sees out a run that an extension has started. */
  attend(interrupted: AbortSignal, graceMs: number): Promise<void> {
    const settled = this.#pi.whileAlive(this.#settled.promise);
    return this.#guarded(() => this.#seeOut(settled, () => this.#pi.call({ type: 'abort' }), interrupted, graceMs));
  }

  /** Runs a shell command or a compaction. Nothing comes back if it was stopped before it had an answer. */
  perform<C extends Extract<RpcCommand, { type: 'bash' | 'compact' }>>(
    command: C,
    { model, interrupted, graceMs }: Terms,
  ): Promise<Success<C['type']> | undefined> {
    return this.#guarded(async () => {
      if (command.type === 'bash' && this.options.plan.guard?.tools.includes('bash') === false)
        throw new PierError({ code: 'forbidden', message: NO_SHELL, hint: 'Run it in a terminal.' });
      await Promise.race([this.#prepare(model), whenAborted(interrupted)]);
      if (interrupted.aborted) return undefined;
      const answer = this.#pi.call(command);
      const abort = (): Promise<unknown> => this.#pi.call({ type: command.type === 'bash' ? 'abort_bash' : 'abort' });
      await this.#seeOut(answer, abort, interrupted, graceMs);
      return answer.catch(() => undefined);
    });
  }

  #run(text: string, { images, thinking }: Extras, interrupted: AbortSignal, graceMs: number): Promise<void> {
    return this.#guarded(async () => {
      this.#requireProof();
      const run = this.#settled;
      if (thinking) await this.#pi.call({ type: 'set_thinking_level', level: thinking });
      const accepted = this.#pi.call({ type: 'prompt', message: text, images: imageBlocks(images) });
      const settled = accepted.then(async ({ data }) => {
        // A command that pi handles by itself need not start a run, and then nothing settles.
        if (await this.#hasStartedRun(data)) await this.#pi.whileAlive(run.promise);
      });
      // An abort that overtakes its prompt stops nothing.
      await this.#seeOut(settled, () => accepted.then(() => this.#pi.call({ type: 'abort' })), interrupted, graceMs);
    });
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#lease.end();
    this.changed.emit();
    await this.#pi.stop();
    await this.ended;
  }

  async #hasStartedRun(response: { disposition?: string } | undefined): Promise<boolean> {
    if (has(this.options.plan, 'disposition')) return response?.disposition !== 'handled' || this.#isRunning;
    return (await this.#pi.call({ type: 'get_state' })).data.isStreaming;
  }

  /** With no companion to handle it, a command would go to the model as text. */
  async #command(name: string): Promise<void> {
    this.#requireProof();
    await this.#pi.call({ type: 'prompt', message: `/${name}` });
  }

  /** On a host pi has another id than the one that Pier knows it by, and a sub-agent there could have that one. */
  #localPid(pid: number): number {
    if (!this.remote) return pid;
    return (pid === this.remote.place?.pid && this.pid) || -Math.abs(pid);
  }

  async #steer(pid: number): Promise<void> {
    const prompt = pid === this.pid ? this.owner?.takeSteering?.() : undefined;
    if (prompt)
      await this.#pi.call({ type: 'steer', message: messageText(prompt), images: imageBlocks(prompt.images) });
  }

  /** Waits for the work. An interruption aborts it and, failing that, stops pi. */
  async #seeOut(
    work: Promise<unknown>,
    abort: () => Promise<unknown>,
    interrupted: AbortSignal,
    graceMs: number,
  ): Promise<void> {
    await Promise.race([work, whenAborted(interrupted)]);
    if (!interrupted.aborted) return this.#requireProof();
    if (await endsWithin(graceMs, Promise.all([abort(), work]))) return;
    this.#fault = { code: 'timed_out', message: 'pi did not stop when asked.', hint: 'Send a prompt to resume.' };
    await this.stop();
  }

  /** Proves readiness with a real request, and makes sure of the model, which pi matches only loosely. */
  #prepare(model: string, afterChange?: () => Promise<void>): Promise<void> {
    return this.#preparations.run(() =>
      this.#guarded(async () => {
        // An extension can change the model between turns.
        if (this.#model === model && !this.options.plan.hasExtensions) return;
        if ((await this.currentModel()) !== model) {
          const { gateway, id } = splitModel(model);
          await this.#pi.call({ type: 'set_model', provider: gateway, modelId: id }); // This one takes exact ids only.
        }
        if (this.#model === model) return;
        await afterChange?.();
        this.#model = model;
        this.changed.emit();
      }),
    );
  }

  /** Where Pier ended the process, its reason says more than "pi stopped". */
  async #guarded<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const fault = this.#fault ?? (this.#proof || this.#model ? undefined : this.#extensions.startProblem);
      throw fault ? new PierError(fault) : error;
    }
  }

  #requireProof(): void {
    if (!this.#proof) this.#fail(NO_PROOF);
    if (this.#fault) throw new PierError(this.#fault);
  }

  #fail(problem: Problem): void {
    this.#fault ??= problem;
    this.#isStopping = true;
    this.#lease.end();
    this.#pi.kill();
  }

  #receive(record: PiRecord): void {
    if (this.#fault?.code === 'gate') return;
    if (this.#errands.receive(record)) return;
    if (record.type === 'extension_ui_request') {
      if (record.method === 'setStatus' && record.statusKey === PROOF_KEY) return this.#receiveProof(record.statusText);
      return this.#extensions.receive(record, this.owner);
    }
    if (record.type === 'bash_execution_update') this.shellOutput.emit(record.delta);
    if (record.type === 'agent_start') {
      if (!this.#proof) return this.#fail(NO_PROOF);
      this.#isRunning = true;
      this.changed.emit();
    }
    this.owner?.onRecord(record);
    if (record.type === 'agent_settled') {
      this.#isRunning = false;
      this.#settled.resolve();
      this.#settled = Promise.withResolvers();
      this.changed.emit();
    }
  }

  /** A proof holds for this launch, this folder and this session. One that is withdrawn arrives empty. */
  #receiveProof(text: string | undefined): void {
    const proof = parseJsonLine(text ?? '') as Proof | undefined;
    const { plan, sessionFile } = this.options;
    const place = this.remote?.place ?? { cwd: plan.cwd, sessionFile };
    const holds =
      proof?.nonce === this.#nonce &&
      proof.cwd === place.cwd &&
      proof.sessionFile === (sessionFile && place.sessionFile);
    this.#proof = holds ? proof : undefined;
  }
}
