import type { ImageContent } from '@earendil-works/pi-ai';
import type { RpcCommand } from '@earendil-works/pi-coding-agent';
import { splitModel } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { type Image, messageText, type SlashCommand } from '../../shared/prompt.ts';
import type { ThinkingLevel } from '../../shared/thinking.ts';
import type { ProcessState } from '../../shared/topics.ts';
import { type ErrandTypes, PRIME_COMMAND, RETRACT_COMMAND } from '../companion/protocol.ts';
import { NO_SHELL } from '../guard/protocol.ts';
import { has } from '../installs/features.ts';
import { endsWithin, Serial, whenAborted } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import type { RemotePi } from '../remote/remote-pi.ts';
import { ErrandChannel } from '../rpc/errand-channel.ts';
import { explainRefusal } from '../rpc/model-errors.ts';
import type { PiProcess, Success } from '../rpc/pi-process.ts';
import type { PiRecord } from '../rpc/records.ts';
import type { Broker } from '../secrets/broker.ts';
import type { AgentOwner } from './agent-owner.ts';
import { ExtensionLine } from './extension-line.ts';
import { GatedPi } from './gated-pi.ts';
import type { PiStart } from './launched-pi.ts';
import type { Terms } from './terms.ts';

/** After being killed in mid-refresh of a login, pi waits 30 s for its own lock. */
const START_TIMEOUT_MS = 60_000;
/** For a pi between turns, where no time limit or stop would end the wait. */
const ANSWER_TIMEOUT_MS = 10_000;

interface Extras {
  images?: Image[];
  thinking?: ThinkingLevel;
}

function imageBlocks(images: Image[] = []): ImageContent[] | undefined {
  return images.length > 0 ? images.map((image) => ({ type: 'image', ...image })) : undefined;
}

export interface AgentOptions extends PiStart {
  conversation: string;
  broker: Broker;
}

/** Gives a pi its prompts, commands and errands, and sees each of them out. */
export class Agent {
  readonly options: AgentOptions;
  readonly changed = new Signal();
  readonly ended: Promise<void>;
  readonly shellOutput = new Signal<[string]>();
  owner: AgentOwner | undefined;

  readonly #gated: GatedPi;
  readonly #pi: PiProcess;
  readonly #errands = new ErrandChannel();
  readonly #preparations = new Serial();
  readonly #extensions = new ExtensionLine((response) => this.#pi.send(response));
  /** The model that pi has confirmed. */
  #model: string | undefined;
  #isRunning = false;
  #settled = Promise.withResolvers<void>();

  constructor(options: AgentOptions) {
    this.options = options;
    this.#gated = new GatedPi(
      options,
      options.broker,
      {
        needsGate: () => this.owner?.needsGate() ?? true,
        judge: async (request, left) =>
          this.owner?.judge(request, left) ?? { allow: false, reason: 'There is nobody to ask.' },
        checkIn: ({ pid }) => this.#steer(pid),
      },
      (record) => this.#receive(record),
    );
    this.#pi = this.#gated.rpc;
    this.ended = this.#gated.ended;
  }

  /** Set where pi runs on a host. */
  get remote(): RemotePi | undefined {
    return this.#gated.remote;
  }

  get pid(): number | undefined {
    return this.#pi.pid;
  }

  get state(): ProcessState {
    if (this.#gated.isStopping) return 'stopping';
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
    return this.#gated.child.hasJobs();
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
    return this.#withCause(async () => {
      await this.#gated.child.ready; // Sending pi over a slow line may take any time.
      const state = this.#pi.call({ type: 'get_state' });
      if (!(await endsWithin(START_TIMEOUT_MS, state)))
        this.#gated.fail({
          code: 'timed_out',
          message: 'pi did not start within a minute.',
          hint: 'Try again. If it keeps happening, take out the profile’s extensions and extra arguments, one at a time.',
        });
      const { model } = (await state).data;
      this.#gated.requireProof();
      return `${model?.provider}/${model?.id}`;
    });
  }

  async errand<Name extends keyof ErrandTypes>(
    name: Name,
    input: ErrandTypes[Name]['input'],
    onNews?: (news: ErrandTypes[Name]['news']) => void,
  ): Promise<ErrandTypes[Name]['result']> {
    await this.currentModel();
    return this.#errands.run(name, input, (message) => this.#pi.call({ type: 'prompt', message }), onNews);
  }

  /** Takes back the last prompt, which got no answer. */
  async retract(model: string): Promise<void> {
    await this.#prepare(model);
    await this.#preparations.run(() => this.#command(RETRACT_COMMAND));
  }

  /** Resolves when pi has nothing left to do. */
  async prompt(text: string, terms: Terms, extras: Extras = {}): Promise<void> {
    const { model, interrupted } = terms;
    try {
      await Promise.race([this.#prepare(model), whenAborted(interrupted)]);
      if (!interrupted.aborted) await this.#run(text, terms, extras);
    } catch (error) {
      throw explainRefusal(error, model, this.options.plan);
    }
  }

  /** Sees out a run that an extension has started. */
  attend(interrupted: AbortSignal, graceMs: number): Promise<void> {
    const settled = this.#pi.whileAlive(this.#settled.promise);
    return this.#withCause(() => this.#seeOut(settled, () => this.#pi.call({ type: 'abort' }), interrupted, graceMs));
  }

  /** Runs a shell command or a compaction. Nothing comes back if it was stopped before it had an answer. */
  perform<C extends Extract<RpcCommand, { type: 'bash' | 'compact' }>>(
    command: C,
    { model, interrupted, graceMs }: Terms,
  ): Promise<Success<C['type']> | undefined> {
    return this.#withCause(async () => {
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

  #run(text: string, { interrupted, graceMs }: Terms, { images, thinking }: Extras): Promise<void> {
    return this.#withCause(async () => {
      this.#gated.requireProof();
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

  stop(): Promise<void> {
    const stopped = this.#gated.stop();
    this.changed.emit();
    return stopped;
  }

  async #hasStartedRun(response: { disposition?: string } | undefined): Promise<boolean> {
    if (has(this.options.plan, 'disposition')) return response?.disposition !== 'handled' || this.#isRunning;
    return (await this.#pi.call({ type: 'get_state' })).data.isStreaming;
  }

  /** With no companion to handle it, a command would go to the model as text. */
  async #command(name: string): Promise<void> {
    this.#gated.requireProof();
    await this.#pi.call({ type: 'prompt', message: `/${name}` });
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
    if (!interrupted.aborted) return this.#gated.requireProof();
    if (await endsWithin(graceMs, Promise.all([abort(), work]))) return;
    this.#gated.fault = { code: 'timed_out', message: 'pi did not stop when asked.', hint: 'Send a prompt to resume.' };
    await this.stop();
  }

  /** Proves readiness with a real request, and makes sure of the model, which pi matches only loosely. */
  #prepare(model: string, afterChange?: () => Promise<void>): Promise<void> {
    return this.#preparations.run(() =>
      this.#withCause(async () => {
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
  async #withCause<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const fault =
        this.#gated.fault ?? (this.#gated.isProved || this.#model ? undefined : this.#extensions.startProblem);
      throw fault ? new PierError(fault) : error;
    }
  }

  #receive(record: PiRecord): void {
    if (this.#errands.receive(record)) return;
    if (record.type === 'extension_ui_request') return this.#extensions.receive(record, this.owner);
    if (record.type === 'bash_execution_update') this.shellOutput.emit(record.delta);
    if (record.type === 'agent_start') {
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
}
