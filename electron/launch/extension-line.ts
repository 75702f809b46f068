import type { RpcExtensionUIRequest, RpcExtensionUIResponse } from '@earendil-works/pi-coding-agent';
import type { Problem } from '../../shared/problem.ts';
import { questionIn } from '../rpc/extension-ui.ts';
import type { AgentOwner } from './agent-owner.ts';

const MAX_UNHEARD = 200;

/** Carries what a pi's extensions show and ask to its owner, and the answers back. */
export class ExtensionLine {
  readonly #send: (response: RpcExtensionUIResponse) => void;
  /** What came while a spare had nobody to show it to. */
  readonly #unheard: RpcExtensionUIRequest[] = [];
  #firstQuestion: string | undefined;

  constructor(send: (response: RpcExtensionUIResponse) => void) {
    this.#send = send;
  }

  /** Why a pi that never got started has left: it reads no answer until then, and exits if an extension awaits one. */
  get startProblem(): Problem | undefined {
    if (this.#firstQuestion === undefined) return undefined;
    return {
      code: 'crashed',
      message: `An extension asks “${this.#firstQuestion}” as pi starts, which works only in pi’s terminal UI.`,
      hint: 'Open this profile with `pier pi`, or take that extension out of it.',
    };
  }

  receive(request: RpcExtensionUIRequest, owner: AgentOwner | undefined): void {
    const question = questionIn(request);
    this.#firstQuestion ??= question?.title;
    if (!owner) return void this.#unheard.splice(0, this.#unheard.push(request) - MAX_UNHEARD);
    if (!question) return owner.onRecord(request);
    void Promise.resolve(owner.answerDialog?.(question.title, question)).then((answer) => {
      const reply = { type: 'extension_ui_response', id: request.id } as const;
      if (answer === undefined) this.#send({ ...reply, cancelled: true });
      else this.#send(typeof answer === 'boolean' ? { ...reply, confirmed: answer } : { ...reply, value: answer });
    });
  }

  replay(owner: AgentOwner): void {
    for (const request of this.#unheard.splice(0)) this.receive(request, owner);
  }
}
