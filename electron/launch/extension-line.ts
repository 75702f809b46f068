import type { RpcExtensionUIRequest, RpcExtensionUIResponse } from '@earendil-works/pi-coding-agent';
import type { Problem } from '../../shared/problem.ts';
import { questionIn } from '../rpc/extension-ui.ts';
import type { AgentOwner } from './agent-owner.ts';

const MAX_UNHEARD = 200;
/** Of each: statuses and widgets in one pi, and messages within a minute. Past that, an extension is stuck in a loop. */
const MAX_SHOWN = 200;
const MINUTE_MS = 60_000;
const TOO_MANY = 'An extension shows more than anyone could read, so some of it is left out.';

/** What a request replaces, if it does not add to the conversation. */
function placeOf(request: RpcExtensionUIRequest): { key: string; isCleared: boolean } | undefined {
  if (request.method === 'setStatus') return { key: `status ${request.statusKey}`, isCleared: !request.statusText };
  if (request.method === 'setWidget') return { key: `widget ${request.widgetKey}`, isCleared: !request.widgetLines };
  return request.method === 'setTitle' ? { key: 'title', isCleared: false } : undefined;
}

/** Carries what a pi's extensions show and ask to its owner, and the answers back. */
export class ExtensionLine {
  readonly #send: (response: RpcExtensionUIResponse) => void;
  /** What came while a spare had nobody to show it to. */
  readonly #unheard: RpcExtensionUIRequest[] = [];
  readonly #places = new Set<string>();
  #messages = { since: 0, count: 0 };
  #hasWarned = false;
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
    const hasRoom = this.#makeRoom(request);
    if (!hasRoom && !this.#hasWarned) {
      this.#hasWarned = true;
      owner.onRecord({ type: request.type, id: '', method: 'notify', message: TOO_MANY, notifyType: 'warning' });
    }
    if (!question) return hasRoom ? owner.onRecord(request) : undefined;
    void Promise.resolve(hasRoom ? owner.answerDialog?.(question.title, question) : undefined).then((answer) => {
      const reply = { type: 'extension_ui_response', id: request.id } as const;
      if (answer === undefined) this.#send({ ...reply, cancelled: true });
      else this.#send(typeof answer === 'boolean' ? { ...reply, confirmed: answer } : { ...reply, value: answer });
    });
  }

  replay(owner: AgentOwner): void {
    for (const request of this.#unheard.splice(0)) this.receive(request, owner);
  }

  #makeRoom(request: RpcExtensionUIRequest): boolean {
    const place = placeOf(request);
    if (!place) {
      if (Date.now() - this.#messages.since > MINUTE_MS) this.#messages = { since: Date.now(), count: 0 };
      return ++this.#messages.count <= MAX_SHOWN;
    }
    if (place.isCleared) this.#places.delete(place.key);
    else if (this.#places.size < MAX_SHOWN) this.#places.add(place.key);
    return place.isCleared || this.#places.has(place.key);
  }
}
