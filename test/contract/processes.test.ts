import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editFile, editJson, isRunning } from '../support/files.ts';
import { bash, calling, echo, holding, read } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();

/** Starts a turn whose shell command runs for good and ignores SIGTERM. */
async function startLongCommand(input: object, cwd: string) {
  pier.gateway.script = calling(bash(`trap '' TERM; echo $$ $PPID > pids.tmp; mv pids.tmp pids; exec sleep 1000`));
  const turn = await startTurn(pier.cli, { prompt: 'remember the harbour', permissions: 'auto', ...input });
  await until('the command to start', () => existsSync(join(cwd, 'pids')));
  const [command, pi] = readFileSync(join(cwd, 'pids'), 'utf8').split(' ').map(Number);
  return { turn, command, pi };
}

async function startLongCommandIn(profile: string, input = {}) {
  const cwd = await pier.cli.addProfile(profile, pier.gateway.url);
  editFile(pier.cli.home.profileFile(profile), (text) => `${text}grace_seconds = 0.5\n`);
  return startLongCommand({ profile, ...input }, cwd);
}

describe.runIf(isLinux)('the supervisor', () => {
  test('reports a crash with pi’s last words, ends its commands, and resumes at the next prompt', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('faulty', gateway.url);
    const { conversation } = await cli.run('faulty', 'hi');
    await cli.spare('faulty');
    // Stands in for a fault deep inside pi.
    const fault = `process.on('SIGUSR2', () => { console.error('the last words'); process.kill(process.pid, 'SIGKILL'); });`;
    editFile(join(cli.home.agentDir('faulty'), 'extensions', 'pier.js'), (text) => text + fault);
    await cli.run('faulty', '/reload', '--conversation', conversation);
    const { turn, command, pi } = await startLongCommand({ conversation }, join(pier.machine.root, 'work', 'faulty'));
    process.kill(pi, 'SIGUSR2');

    const { status, problem } = await turn.result;
    expect({ status, problem }).toMatchObject({
      status: 'failed',
      problem: { code: 'crashed', details: expect.stringContaining('the last words') },
    });
    await expect.poll(() => isRunning(command)).toBe(false);
    gateway.script = echo;
    expect((await cli.run('faulty', 'again', '--conversation', conversation)).text).toBe('You said: again');
    expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('remember the harbour');
  });

  test('aborts a turn at its deadline and keeps pi', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('slow', gateway.url);
    const { conversation } = await cli.run('slow', 'hi');
    const { pid } = (await cli.processes('slow')).find(({ state }) => state === 'idle');
    gateway.script = holding().script;
    const result = await cli.run('slow', 'hi', '--conversation', conversation, '--timeout', '1');
    expect(result).toMatchObject({
      exitCode: 1,
      status: 'timed_out',
      error: expect.stringContaining('time limit of 1 s'),
    });
    expect(await cli.processes('slow')).toContainEqual({ pid, profile: 'slow', state: 'idle' });
  });

  test('stops in stages a pi that ignores the abort', async () => {
    const { turn, command, pi } = await startLongCommandIn('blocked', { timeout: 10 });
    process.kill(pi, 'SIGSTOP');
    expect((await turn.result).status).toBe('timed_out');
    expect([command, pi].filter(isRunning)).toEqual([]);
  });

  test('leaves nothing behind at a quit, background jobs included', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('jobs', gateway.url, { permissions: 'auto' });
    gateway.script = calling(bash('setsid sleep 1000 >/dev/null 2>&1 & echo $!'));
    const job = Number(JSON.parse((await cli.run('jobs', 'go')).text)[0]);
    const { turn, command } = await startLongCommandIn('quitting');
    const { pid, processes } = await cli.json(['status']);
    const all = [pid, job, command, ...processes.map((process) => process.pid)];
    expect(isRunning(job)).toBe(true);

    await cli.exec(['quit']);
    expect(all.filter(isRunning)).toEqual([]);
    expect((await turn.result).status).toBe('aborted');
  });

  test('leaves nothing behind when Pier is killed, even a blocked pi, and the next start needs no help', async () => {
    const { turn, command, pi } = await startLongCommandIn('killed');
    const { pid } = await pier.cli.json(['status']);
    process.kill(pi, 'SIGSTOP');
    process.kill(pid, 'SIGKILL');
    await expect(turn.result).rejects.toThrow('Pier quit');
    await expect.poll(() => [command, pi].filter(isRunning)).toEqual([]);
    pier.gateway.script = echo;
    expect((await pier.cli.run('killed', 'again', '--conversation', turn.conversation)).text).toBe('You said: again');
  });
});

describe.runIf(isLinux)('a spare', () => {
  /** Runs a turn, and returns the pid of the pi that ran it and all that the model was sent. */
  async function runAndSee(profile: string, ...flags: string[]) {
    pier.gateway.script = calling(bash('echo $PPID; pwd -P'));
    const { text } = await pier.cli.run(profile, 'go', '--permissions', 'auto', ...flags);
    const [pid, cwd] = JSON.parse(text)[0].split('\n');
    return { pid: Number(pid), cwd, sent: JSON.stringify(pier.gateway.requests.at(-1).body) };
  }

  test('takes the next conversation, and is primed without a request to the gateway', async () => {
    await pier.cli.addProfile('ready', pier.gateway.url);
    await pier.cli.run('ready', 'first');
    const spare = await pier.cli.spare('ready');
    expect(pier.gateway.requests).toHaveLength(1);

    expect((await runAndSee('ready')).pid).toBe(spare.pid);
    expect(pier.gateway.requests[1].body.messages.map(({ role }) => role)).toEqual(['system', 'user']);
  });

  test('that fails to start after it was taken is replaced, and the turn goes on', async () => {
    const { cli, gateway, machine } = pier;
    const [trap, caught] = ['trap', 'caught'].map((name) => join(machine.root, name));
    // Holds the next pi in its start for as long as `caught` is there, and then ends it.
    const extension = `import { existsSync, renameSync } from 'node:fs';
      const [trap, caught] = ${JSON.stringify([trap, caught])};
      export default async () => {
        if (!existsSync(trap)) return;
        renameSync(trap, caught);
        await new Promise(() => setInterval(() => existsSync(caught) || process.exit(1), 10));
      };`;
    const cwd = await cli.addProfile('failing', gateway.url, { files: { '.pi/extensions/x.js': extension } });
    await cli.trust('failing', cwd);
    gateway.script = (request) => {
      writeFileSync(trap, '');
      return echo(request);
    };
    await cli.run('failing', 'first');
    await until('the spare to be held', () => existsSync(caught));

    gateway.script = echo;
    const turn = await startTurn(cli, { profile: 'failing', prompt: 'second' });
    await until('the turn to start', () => turn.conversation);
    rmSync(caught);
    expect(await turn.result).toMatchObject({ status: 'completed', text: expect.stringContaining('second') });
  });

  const changes = {
    'context-file': (cwd) => writeFileSync(join(cwd, 'AGENTS.md'), 'CHANGED'),
    'parent-context-file': (cwd) => writeFileSync(join(cwd, '..', 'CLAUDE.md'), 'CHANGED'),
    skill: () =>
      pier.machine.folder('user/.agents/skills/new', { 'SKILL.md': '---\nname: new\ndescription: CHANGED\n---\n' }),
    'gateway-file': () =>
      editJson(pier.cli.home.gatewayFile('gateway-file'), {
        models: [{ id: 'm1', samplingParams: { user: 'CHANGED' } }],
      }),
  };
  test.each(Object.keys(changes))('is not used after a change of %s', async (name) => {
    const cwd = await pier.cli.addProfile(name, pier.gateway.url);
    await pier.cli.run(name, 'first');
    const spare = await pier.cli.spare(name);
    expect(JSON.stringify(pier.gateway.requests[0].body)).not.toContain('CHANGED');
    changes[name](cwd);

    const { pid, sent } = await runAndSee(name);
    for (const path of [join(cwd, '..', 'CLAUDE.md'), join(pier.machine.home, '.agents')])
      rmSync(path, { recursive: true, force: true });
    expect(pid).not.toBe(spare.pid);
    expect(sent).toContain('CHANGED');
  });

  test('is not used for another folder, nor for a folder that was made again', async () => {
    await pier.cli.addProfile('placed', pier.gateway.url, { files: { 'AGENTS.md': 'FIRST FOLDER' } });
    const other = pier.machine.folder('work/other');
    await pier.cli.run('placed', 'first');
    const spare = await pier.cli.spare('placed');

    const elsewhere = await runAndSee('placed', '--cwd', other);
    expect(elsewhere).toMatchObject({ cwd: other, sent: expect.not.stringContaining('FIRST FOLDER') });
    expect(elsewhere.pid).not.toBe(spare.pid);

    const second = await until('a new spare', async () =>
      (await pier.cli.processes('placed')).find(({ pid, state }) => state === 'spare' && pid !== spare.pid),
    );
    rmSync(other, { recursive: true });
    mkdirSync(other);
    expect((await runAndSee('placed', '--cwd', other)).pid).not.toBe(second.pid);
  });
});

test('the model that runs is exactly the one chosen, though pi matches loosely', async () => {
  const { cli, gateway } = pier;
  const ids = ['Big', 'big', 'big-v2', 'big:high', 'exact/big'];
  await cli.addProfile('exact', gateway.url);
  await cli.json(['gateway', 'add', 'exact', '--url', gateway.url, '--model', ...ids]);
  for (const id of ids) await cli.run('exact', 'hi', '--model', `exact/${id}`);
  expect(gateway.requests.map(({ body }) => body.model)).toEqual(ids);
  expect((await cli.run('exact', 'hi', '--model', 'exact/bi')).error).toContain('has no model “bi”');
});

test('a conversation resumes in a folder that has moved and left a link', async () => {
  const { cli, gateway } = pier;
  const cwd = await cli.addProfile('moved', gateway.url, { files: { 'note.txt': 'a note' } });
  const { conversation } = await cli.run('moved', 'hi');
  renameSync(cwd, `${cwd}-new`);
  symlinkSync(`${cwd}-new`, cwd, 'junction');
  gateway.script = calling(read('note.txt'));
  expect((await cli.run('moved', 'again', '--conversation', conversation)).text).toBe('["a note"]');
});

test.runIf(isLinux)('idle processes are stopped and resumed unnoticed, unless they have background jobs', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('many', gateway.url, { permissions: 'auto' });
  const pids = async () => (await cli.processes('many')).map(({ pid }) => pid);
  const start = async (command: string) => {
    gateway.script = calling(bash(`${command}; echo $PPID`));
    const { conversation, text } = await cli.run('many', `run ${command}`);
    return { conversation, pid: Number(JSON.parse(text)[0]) };
  };
  const server = await start('(sleep 600 > /dev/null 2>&1 &)');
  const plain = await start('true');
  expect(await pids()).toEqual(expect.arrayContaining([server.pid, plain.pid]));
  for (let count = 0; count < 3; count++) await start('true');
  await expect.poll(pids).not.toContain(plain.pid);
  expect(await pids()).toContain(server.pid);

  gateway.script = echo;
  expect(await cli.run('many', 'again', '--conversation', plain.conversation)).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('run true');
});

test('summarizing a long conversation is shown and counted', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('long', gateway.url);
  editJson(cli.home.gatewayFile('long'), { models: [{ id: 'm1', contextWindow: 40_000 }] });
  gateway.script = ({ body }) => ({ text: body.tools ? 'word '.repeat(25_000) : 'A short summary.' });
  const turn = await startTurn(cli, { profile: 'long' });
  const { usage } = await turn.result;
  expect(turn.events).toContainEqual(
    expect.objectContaining({ type: 'summarized', text: expect.stringContaining('A short summary.') }),
  );
  expect(usage.output).toBe(25_000 + 3 * (gateway.requests.length - 1));
});
