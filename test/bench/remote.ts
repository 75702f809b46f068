// How long a prompt of a remote profile takes to reach the gateway, with OpenSSH on loopback.
import { appendFileSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Cli } from '../support/cli.ts';
import { startGateway } from '../support/gateway.ts';
import { Machine, until } from '../support/machine.ts';
import { SshHost } from '../support/ssh-host.ts';
import { startTurn } from '../support/turn.ts';

const ROUNDS = Number(process.argv[2] ?? 5);

const machine = await Machine.start();
const host = await SshHost.start(machine);
const gateway = await startGateway();
const cli = new Cli(machine);
const samples: Record<string, number[]> = {};

async function time(name: string, input: object) {
  await until('a quiet Pier', async () => (await cli.processes()).every(({ state }) => /idle|spare/.test(state)));
  const arrival = gateway.nextRequest();
  const started = performance.timeOrigin + performance.now();
  const { conversation, error } = await (await startTurn(cli, input)).result;
  if (error) throw new Error(error.message);
  samples[name] = [...(samples[name] ?? []), (await arrival).at - started];
  return conversation;
}

async function disconnect() {
  await cli.spare('remote');
  host.cut();
  await until('the links to end', async () => (await cli.processes('remote')).length === 0);
}

/** With entries that pi keeps but does not send, so that only the transfer grows. */
function grow(conversation: string, megabytes: number) {
  const file = cli.home.sessionFile('remote', conversation);
  let parentId = JSON.parse(readFileSync(file, 'utf8').trim().split('\n').at(-1)).id;
  const data = readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8').slice(0, 100_000);
  for (let index = 0; index < megabytes * 10; index++) {
    const id = `${parentId.slice(0, 8)}-${index}`;
    appendFileSync(file, `${JSON.stringify({ type: 'custom', customType: 'bench', id, parentId, data })}\n`);
    parentId = id;
  }
}

try {
  await cli.addProfile('local', gateway.url);
  await cli.json(['profile', 'add', 'remote', '--model', 'local/m1', '--ssh', 'box']);
  await time('The first ever, which sends pi', { profile: 'remote' });
  for (let round = 0; round < ROUNDS; round++) {
    await disconnect();
    const conversation = await time('New, with no connection', { profile: 'remote' });
    await cli.spare('remote');
    await time('New, from a spare', { profile: 'remote' });
    await time('A later prompt', { conversation });
    for (const [added, size] of [
      [1, 1],
      [9, 10],
    ]) {
      await disconnect();
      grow(conversation, added);
      await time(`Resuming ${size} MB, with no connection`, { conversation });
      await time('New, with no connection', { profile: 'remote' });
    }
  }
  const conversation = await time('New on this machine, with no spare', { profile: 'local' });
  for (let round = 0; round < ROUNDS; round++) await time('A later prompt on this machine', { conversation });

  console.log(`To the request at the gateway, in ms. ${ROUNDS} rounds, ${cpus().length} × ${cpus()[0].model}.\n`);
  console.log('| Prompt | Median | Slowest |\n|---|--:|--:|');
  for (const [name, times] of Object.entries(samples)) {
    const sorted = times.toSorted((a, b) => a - b);
    console.log(`| ${name} | ${sorted[Math.floor(sorted.length / 2)].toFixed(0)} | ${sorted.at(-1).toFixed(0)} |`);
  }
} finally {
  await cli.exec(['quit']);
  gateway.close();
  await host.stop();
  await machine.stop();
}
