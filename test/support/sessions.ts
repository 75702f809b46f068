import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const USAGE = { ...NO_COST, totalTokens: 0, cost: { ...NO_COST, total: 0 } };

/** A session in pi's format, built an entry at a time. */
export class Session {
  /** The parent of the next entry. Set it to start a branch. */
  leaf: string | null = null;
  #model: { provider: string; modelId: string };
  #unwritten: string[] = [];
  #time: number;

  constructor(cwd: string, model = 'work/m1', startedAt = Date.UTC(2026, 0, 1)) {
    this.#time = startedAt;
    const [provider, modelId] = model.split('/');
    this.#model = { provider, modelId };
    this.line(JSON.stringify({ type: 'session', version: 3, id: randomUUID(), timestamp: this.#now(), cwd }));
    this.entry('model_change', this.#model);
  }

  /** Any text at all, such as a torn entry. */
  line(text: string) {
    this.#unwritten.push(`${text}\n`);
    return this;
  }

  entry(type: string, fields: object) {
    const parentId = this.leaf;
    this.leaf = randomUUID().slice(0, 8);
    return this.line(JSON.stringify({ type, id: this.leaf, parentId, timestamp: this.#now(), ...fields }));
  }

  prompt(text: string) {
    return this.#message({ role: 'user', content: [{ type: 'text', text }] });
  }

  reply(text: string) {
    return this.#assistant([{ type: 'text', text }], 'stop');
  }

  turn(prompt: string, reply: string) {
    return this.prompt(prompt).reply(reply);
  }

  /** With no output, the call is left without a result. */
  tool(name: string, input: object, output?: string) {
    const id = `call_${randomUUID().slice(0, 8)}`;
    this.#assistant([{ type: 'toolCall', id, name, arguments: input }], 'toolUse');
    if (output === undefined) return this;
    const content = [{ type: 'text', text: output }];
    return this.#message({ role: 'toolResult', toolCallId: id, toolName: name, content, isError: false });
  }

  write(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
    return this.append(path);
  }

  /** What has been added since it was last written. */
  append(path: string) {
    appendFileSync(path, this.#unwritten.splice(0).join(''));
    return this;
  }

  #assistant(content: object[], stopReason: string) {
    const { provider, modelId: model } = this.#model;
    const origin = { api: 'openai-completions', provider, model };
    return this.#message({ role: 'assistant', content, ...origin, usage: USAGE, stopReason });
  }

  #message(message: object) {
    this.#time += 1000;
    return this.entry('message', { message: { ...message, timestamp: this.#time } });
  }

  #now() {
    return new Date(this.#time).toISOString();
  }
}
