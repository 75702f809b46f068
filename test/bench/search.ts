// Times the index with 5,000 conversations, through the real app.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../build/paths.ts';
import { Cli } from '../support/cli.ts';
import { startGateway } from '../support/gateway.ts';
import { Machine } from '../support/machine.ts';
import { Session } from '../support/sessions.ts';

const CONVERSATIONS = Number(process.argv[2] ?? 5000);
const TURNS = 6;
const ROUNDS = 11;
const QUERIES = ['session', 'needle4242', 'provider timeout', 'ionManag', '数据', 'zq', 'nowhere-at-all'];

// pi's manual stands in for what people write and tools print.
const docs = join(root, 'node_modules', '@earendil-works', 'pi-coding-agent', 'docs');
const pages = readdirSync(docs).filter((name) => name.endsWith('.md'));
const corpus = pages.map((name) => readFileSync(join(docs, name), 'utf8')).join('\n');
let position = 0;
function text(length: number) {
  position = (position + 104_729) % (corpus.length - length);
  return corpus.slice(position, position + length);
}

const results: Record<string, { 'median ms': number; 'worst ms': number; rows: number }> = {};
async function time(name: string, rounds: number, work: () => Promise<unknown[]>) {
  const samples = [];
  let rows = 0;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    rows = (await work()).length;
    samples.push(Math.round(performance.now() - start));
  }
  samples.sort((a, b) => a - b);
  results[name] = { 'median ms': samples[rounds >> 1], 'worst ms': samples.at(-1), rows };
}

const machine = await Machine.start();
const gateway = await startGateway();
const cli = new Cli(machine);
try {
  const cwd = await cli.addProfile('work', gateway.url);
  const file = (number: number) => cli.home.sessionFile('work', `c${number}`);
  let bytes = 0;
  for (let number = 0; number < CONVERSATIONS; number++) {
    const session = new Session(cwd);
    for (let turn = 0; turn < TURNS; turn++)
      session
        .prompt(text(150))
        .tool('bash', { command: text(60) }, text(1500))
        .reply(text(800));
    session.turn(`needle${number}`, number % 100 === 0 ? '数据库连接失败' : 'Done.').write(file(number));
    bytes += statSync(file(number)).size;
  }

  let { client } = await cli.link();
  const search = (query: string) => client.call('history.search', { query });
  await time('first listing, with no index', 1, () => client.call('history.list', {}));
  await time('first indexing', 1, () => search('session'));
  await time('the recent conversations', ROUNDS, () => client.read('conversations'));
  await time('listing all', ROUNDS, () => client.call('history.list', {}));
  for (const query of QUERIES) await time(`search: ${query}`, ROUNDS, () => search(query));
  let deleted = 0;
  await time('a search after a deletion', ROUNDS, () => {
    rmSync(file(deleted++));
    return search('session');
  });

  await cli.exec(['quit']);
  await cli.json(['status']);
  ({ client } = await cli.link());
  await time('first listing after a restart', 1, () => client.read('conversations'));
  const indexBytes = statSync(join(cli.home.searchIndex, 'index.sqlite')).size;
  rmSync(cli.home.sessions('work'), { recursive: true });
  await time('a search after deleting all', 1, () => search('session'));

  console.table(results);
  const megabytes = (size: number) => `${Math.round(size / 1e6)} MB`;
  console.log(`${CONVERSATIONS} conversations: ${megabytes(bytes)}. Index: ${megabytes(indexBytes)}.`);
} finally {
  await cli.exec(['quit']);
  gateway.close();
  await machine.stop();
}
