import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { endsWithin, Serial } from '../platform/async.ts';
import { LastWords } from '../processes/last-words.ts';
import type { KeeperAnswer, KeeperRequest, SandboxSetup } from './protocol.ts';

const CLEAR_UP_MS = 1000;

interface Running {
  child: ChildProcessWithoutNullStreams;
  answers: AsyncIterator<string>;
  lastWords: LastWords;
}

/** pi's end of the line to its keeper, which starts at the first command and ends with the line. */
export class KeeperLine {
  readonly #command: SandboxSetup['keeper'];
  readonly #requests = new Serial();
  #running: Running | undefined;

  constructor(command: SandboxSetup['keeper']) {
    this.#command = command;
  }

  ask(request: KeeperRequest): Promise<string> {
    return this.#requests.run(async () => {
      if (!this.#running && request.startsWith('close')) return '';
      this.#running ??= this.#start();
      const running = this.#running;
      running.child.stdin.write(`${request}\n`);
      const { done, value } = await running.answers.next();
      const answer: KeeperAnswer = done ? { error: running.lastWords.text || 'it stopped' } : JSON.parse(value);
      if ('error' in answer) throw new Error(`The sandbox did not start, so nothing was run: ${answer.error}`);
      return answer.text;
    });
  }

  /** Waits for the keeper to clear up, since whatever outlives pi may be killed. */
  async end(): Promise<void> {
    const child = this.#running?.child;
    this.#running = undefined;
    child?.stdin.end();
    if (child) await endsWithin(CLEAR_UP_MS, once(child, 'close'));
  }

  #start(): Running {
    const [file, ...args] = this.#command;
    // Detached, so that a terminal's Ctrl+C is pi's alone.
    const child = spawn(file, args, { detached: true, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
    const lastWords = new LastWords();
    const running = { child, answers: createInterface({ input: child.stdout })[Symbol.asyncIterator](), lastWords };
    const note = (words: unknown): void => lastWords.hear(String(words));
    child.stderr.on('data', note);
    child.stdin.on('error', note);
    child.on('error', note).on('close', () => {
      if (this.#running === running) this.#running = undefined;
    });
    return running;
  }
}
