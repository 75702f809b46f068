import { messageOf, PierError } from '../../shared/problem.ts';
import type { ProposalView } from '../../shared/receipts.ts';
import type { Foundation } from '../core.ts';
import { Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { type Answer, connectTo, type Endpoint, holdsSecret, isSuccess, NeverSent, toolOwner } from './backend.ts';
import { digestOf, type Proposal, ProposalFiles } from './proposal-files.ts';
import { outcomeText, viewOf } from './proposal-text.ts';
import type { Outcome } from './protocol.ts';

type Parts = Pick<Foundation, 'home' | 'profiles' | 'history' | 'secrets' | 'send'>;
type Result = Pick<Proposal, 'state' | 'answer' | 'fault'>;

/** Only a refusal shows that nothing happened. A 5xx may come from a proxy that gave up waiting. */
function resultOf(answer: Answer): Result {
  const { status, text, isWebPage } = answer;
  if (isSuccess(answer) && !isWebPage) return { state: 'applied', answer: text };
  if (isSuccess(answer)) return { state: 'unknown', fault: 'The backend answered with a web page.' };
  return status >= 400 && status < 500
    ? { state: 'failed', fault: `The backend refused it with status ${status}.`, answer: text }
    : { state: 'unknown', fault: `The backend answered with status ${status}.`, answer: text };
}

/** Keeps proposals, and applies each at most once. */
export class Proposals {
  /** With the id of the one that changed. */
  readonly changed = new Signal<[string]>();
  readonly #parts: Parts;
  readonly #files: ProposalFiles;
  readonly #updates = new Serial();
  /** The decisions that are being carried out. */
  readonly #underWay = new Map<string, Promise<void>>();
  /** The client whose turn made each proposal, for as long as it is connected. */
  readonly #owned = new WeakMap<object, string[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#files = new ProposalFiles(parts.home.proposals);
  }

  async record(proposal: Proposal, owner: object | undefined): Promise<void> {
    await this.#files.write(proposal);
    if (owner) this.#owned.set(owner, [...(this.#owned.get(owner) ?? []), proposal.id]);
    this.changed.emit(proposal.id);
  }

  isOwnedBy(client: object, id: string): boolean {
    return this.#owned.get(client)?.includes(id) ?? false;
  }

  async view(id: string): Promise<ProposalView> {
    return viewOf(await this.#read(id));
  }

  async waiting(profile: string | undefined): Promise<ProposalView[]> {
    const waiting: ProposalView[] = [];
    for await (const proposal of this.#files.all())
      if (proposal.state === 'waiting') waiting.push(viewOf({ ...proposal, profile: this.#profileOf(proposal) }));
    return waiting.filter((view) => view.profile === (profile ?? view.profile)).sort((a, b) => b.at - a.at);
  }

  async outcomes(ids: string[]): Promise<Outcome[]> {
    const texts = await Promise.all(ids.map((id) => this.#read(id).then(outcomeText, () => undefined)));
    return ids.flatMap((id, index) => (texts[index] ? [{ id, text: texts[index] }] : []));
  }

  /** A second decision only waits for the first. */
  async decide(id: string, digest: string, apply: boolean): Promise<ProposalView> {
    await this.#underWay.getOrInsertComputed(id, () =>
      this.#carryOut(id, digest, apply).finally(() => this.#underWay.delete(id)),
    );
    return this.view(id);
  }

  /** A fork shows the same proposals, which must outlast the original. */
  async share(from: string, fork: string): Promise<void> {
    for await (const { id, conversations } of this.#files.all())
      if (conversations.includes(from))
        await this.#update(id, (stored) => ({ conversations: [...stored.conversations, fork] }));
  }

  /** A proposal holds words of its conversation, so it goes when that has gone. */
  async forgetGone(): Promise<void> {
    for await (const { id, conversations } of this.#files.all())
      if (conversations.length > 0 && !conversations.some((each) => this.#parts.history.locate(each)))
        await this.#files.remove(id);
  }

  /** One that is being applied, but not by this run of Pier, was cut off. */
  #read(id: string): Promise<Proposal> {
    return this.#updates.run(async () => {
      const proposal = await this.#files.read(id);
      const wasCutOff = proposal.state === 'applying' && !this.#underWay.has(id);
      return wasCutOff
        ? { ...proposal, state: 'unknown', fault: 'Pier stopped before the backend answered.' }
        : proposal;
    });
  }

  async #update(id: string, change: (stored: Proposal) => Partial<Proposal>): Promise<void> {
    await this.#updates.run(async () => {
      const stored = await this.#files.read(id);
      await this.#files.write({ ...stored, ...change(stored) });
    });
    this.changed.emit(id);
  }

  async #carryOut(id: string, digest: string, apply: boolean): Promise<void> {
    const proposal = await this.#files.read(id);
    if (proposal.state !== 'waiting') return;
    if (!apply) return this.#update(id, () => ({ state: 'rejected' }));
    if (digestOf(proposal) !== digest) {
      this.changed.emit(id);
      const message = 'The proposal’s record changed after it was shown, so nothing was applied.';
      throw new PierError({ code: 'conflict', message, hint: 'Look at it again.' });
    }
    const call = await connectTo(this.#parts, this.#endpointOf(proposal), true);
    const { tool, input, target, plan } = proposal.terms;

    // On disk before the call, so that no crash can lead to a second one.
    await this.#update(id, () => ({ state: 'applying' }));
    const result = await call({
      method: 'POST',
      input: { proposal: id, tool, input, target, plan },
      idempotencyKey: id,
    })
      .then(resultOf)
      .catch(async (error): Promise<Result> => {
        if (!(error instanceof NeverSent))
          return { state: 'unknown', fault: error instanceof PierError ? error.problem.message : messageOf(error) };
        await this.#update(id, () => ({ state: 'waiting' }));
        throw error;
      });
    await this.#update(id, () => result);
  }

  /** The profile may have been renamed. */
  #profileOf({ profile, conversations: [first] }: Proposal): string {
    return (first && this.#parts.history.locate(first)?.profile) || profile;
  }

  /** The URL and plain headers are the recorded ones. The secrets are today's, so that a token can be replaced. */
  #endpointOf(proposal: Proposal): Endpoint {
    const { tool: name, url, headers } = proposal.terms;
    const profile = this.#profileOf(proposal);
    const tool = this.#parts.profiles.get(profile).http_tools[name];
    const { origin } = new URL(url);
    if (!tool || new URL(tool.url).origin !== origin) {
      throw new PierError({
        code: 'conflict',
        message: `The profile “${profile}” no longer has a tool “${name}” on ${origin}, so nothing was applied.`,
        hint: 'Put the tool back, or reject this and ask again.',
      });
    }
    const secret = Object.entries(tool.headers).filter((entry) => holdsSecret(...entry));
    const owner = toolOwner(profile, name);
    return { owner, url, headers: { ...Object.fromEntries(secret), ...headers }, timeout: tool.timeout };
  }
}
