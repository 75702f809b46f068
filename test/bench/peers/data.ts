// The conversations and the stream that every contender gets.
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../../build/paths.ts';
import { Session } from '../../support/sessions.ts';

const DELTAS = 2000;
const DELTA_MS = 5;
const DAY_MS = 86_400_000;
export const LAST_DELTA = 'Streamed.';

const section = (n: number) =>
  `## Step ${n}\n\nThe **tide table** for berth ${n} is read by \`parse()\`, and then:\n\n- checked\n- stored\n\n` +
  `\`\`\`ts\nexport function tide${n}(hour: number): number {\n  return Math.sin(hour / 2) * ${n}; // metres\n}\n\`\`\`\n\n`;

export async function* markdownStream() {
  const words = Array.from({ length: DELTAS / 20 }, (_, n) => section(n))
    .join('')
    .match(/\S+\s*/g);
  const started = performance.now();
  for (const [index, word] of words.slice(0, DELTAS).entries()) {
    await setTimeout(Math.max(started + index * DELTA_MS - performance.now(), 0));
    yield word;
  }
  const isInCode = words.slice(0, DELTAS).filter((word) => word.startsWith('```')).length % 2 === 1;
  yield `${isInCode ? '\n```' : ''}\n\n${LAST_DELTA}`;
}

/** Its title is `name`, and its last reply ends with `End of NAME.` */
export function longConversation(cwd: string, name: string, messages: number) {
  const session = new Session(cwd);
  for (let n = 0; n < messages / 4; n++)
    session
      .prompt(n === 0 ? name : `Question ${n}`)
      .tool('bash', { command: `make ${n}` }, 'ok\n'.repeat(40))
      .reply(`${section(n)}End of ${n === messages / 4 - 1 ? name : n}.`);
  return session;
}

// pi's manual stands in for what people write and tools print.
const docs = join(root, 'node_modules', '@earendil-works', 'pi-coding-agent', 'docs');
const pages = readdirSync(docs).filter((name) => name.endsWith('.md'));
const corpus = pages.map((name) => readFileSync(join(docs, name), 'utf8')).join('\n');

/** Six turns. The higher its age, the older it is, both by its entries and by its file. */
export function writeUsualConversation(path: string, cwd: string, age: number) {
  let position = age * 7919;
  const text = (length: number) => {
    position = (position + 104_729) % (corpus.length - length);
    return corpus.slice(position, position + length);
  };
  const startedAt = Date.UTC(2026, 0, 1) - (age * DAY_MS) / 10;
  const session = new Session(cwd, undefined, startedAt);
  for (let turn = 0; turn < 6; turn++)
    session
      .prompt(turn === 0 ? `Topic ${age}.` : text(150))
      .tool('bash', { command: text(60) }, text(1500))
      .reply(text(800));
  session.turn(`needle${age}x`, age % 100 === 0 ? '数据库连接失败' : 'Done.').write(path);
  utimesSync(path, new Date(startedAt), new Date(startedAt));
}
