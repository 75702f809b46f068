import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../../electron/history/folders.ts';
import { MAX_FOUND, RECENT_CONVERSATIONS, splitAtMarks } from '../../shared/history.ts';
import { editFile, filesHolding, isRunning } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { Session } from '../support/sessions.ts';

const pier = useHeadlessPier();
let cwd: string;
beforeAll(async () => {
  cwd = await pier.cli.addProfile('work', pier.gateway.url);
});

const file = (id: string) => pier.cli.home.sessionFile('work', id);
const index = () => join(pier.cli.home.searchIndex, 'index.sqlite');

async function call(method, input) {
  const { client, close } = await pier.cli.link();
  return client.call(method, input).finally(close);
}

const search = (query: string) => call('history.search', { query });
const idsFor = async (query: string) => (await search(query)).map(({ id }) => id).sort();
const recent = () => call('topics.read', { topic: 'conversations' });

test('search finds any part of what was said or done, in any script, and starts no pi', async () => {
  expect(existsSync(index())).toBe(false);
  new Session(cwd)
    .turn('Où est le CAFÉ de la Hauptstraße?', 'Στην οδός Ερμού, или в Москве.')
    .turn('数据库连接失败', '猫が好きです。 한국어 검색. किताब')
    .write(file('scripts'));
  new Session(cwd)
    .prompt('Fix the "NEAR(a b)" bug: 100% of x* fail')
    .tool('read', { path: 'src/auth/refreshToken.ts' }, `\x1b[31mECONNRESET\x1b[0m ${'filler '.repeat(900)}MIDDLE`)
    .tool('bash', { command: 'ls' }, `${'a '.repeat(9000)}buried${' b'.repeat(9000)}`)
    .reply('Done in Go.')
    .entry('session_info', { name: 'Login trouble' })
    .write(file('2026-01-01T00-00-00-000Z_made-by-pier-pi'));
  const code = '2026-01-01T00-00-00-000Z_made-by-pier-pi';

  const marked = {
    ...{ cafe: 'CAFÉ', 'cafe\u0301': 'CAFÉ', STRASSE: 'straße', ΟΔΟΣ: 'οδός', москв: 'Москв', 猫: '猫', 连接: '连接' },
    ...{ 据库连: '据库连', 검색: '검색', किताब: 'किताब', shtok: 'shTok', 'auth/ref': 'auth/ref', econn: 'ECONN' },
    ...{ go: 'Go', '"near(a': '"NEAR(a', '100%': '100%', 'x*': 'x*', trouble: 'trouble', middle: 'MIDDLE' },
  };
  for (const [query, match] of Object.entries(marked)) {
    const found = await search(query);
    expect(
      found.map(({ snippet }) => splitAtMarks(snippet)[1]),
      query,
    ).toEqual([match]);
  }
  expect(await idsFor('login refreshtoken done')).toEqual([code]);
  for (const query of [
    'cafe econnreset',
    '接连',
    'cafe OR bug',
    'ca*',
    '"',
    '_%',
    'buried',
    '31m',
    '\0',
    ' ',
    '\ud800',
  ])
    expect(await idsFor(query), query).toEqual(query === '"' ? [code] : []);

  expect(await pier.cli.json(['search', 'ECONNRESET', 'bug'])).toMatchObject([
    { conversation: code, title: 'Login trouble', excerpt: expect.stringMatching(/^ECONNRESET filler/) },
  ]);
  expect((await pier.cli.exec(['search', '数据库'])).stdout).toMatch(
    /^Où est.*\n {2}scripts {2}work.*\n {2}数据库连接失败/,
  );
  expect(await pier.cli.processes()).toEqual([]);
  if (isLinux) expect(statSync(index()).mode & 0o777).toBe(0o600);
});

test('the index follows files that grow, change or go, and a bad line costs only itself', async () => {
  const session = new Session(cwd)
    .turn('first', 'aardvark')
    .line('{"type":"message","id":"torn')
    .line('{"type":"message","id":"odd","parentId":null,"message":{"role":"assistant","content":[null,7]}}')
    .line('[1]')
    .tool('dump', {}, `opening ${'x'.repeat(50_000_000)} closing`)
    .reply('zebra')
    .write(file('moving'));
  expect(await idsFor('aardvark zebra closing')).toEqual(['moving']);

  const half = JSON.stringify({ type: 'message', message: { role: 'user', content: 'slowly written' } });
  session.turn('second', 'quokka').append(file('moving'));
  appendFileSync(file('moving'), half.slice(0, 60));
  expect(await idsFor('aardvark quokka')).toEqual(['moving']);
  appendFileSync(file('moving'), `${half.slice(60)}\n`);
  expect(await idsFor('slowly')).toEqual(['moving']);

  const rewritten = new Session(cwd).turn('first', 'a secret: ǂǁǀǃ-hunter2').write(file('moving'));
  expect([await idsFor('aardvark'), await idsFor('hunter2')]).toEqual([[], ['moving']]);
  editFile(file('moving'), (text) => text.replace('hunter2', 'hunter3'));
  expect([await idsFor('hunter2'), await idsFor('hunter3')]).toEqual([[], ['moving']]);
  // A change and a search that follow an answer at once race with the watch's report.
  for (let version = 3; version < 100; version++) {
    editFile(file('moving'), (text) => text.replace(`hunter${version}`, `hunter${version + 1}`));
    expect(await idsFor(`hunter${version + 1}`)).toEqual(['moving']);
  }

  // Reading the topic never looks at the disk, so these are the watcher's doing.
  rewritten.entry('session_info', { name: 'Named in pi' }).append(file('moving'));
  await until('the name', async () => (await recent()).some(({ title }) => title === 'Named in pi'));
  expect(filesHolding(pier.cli.home.searchIndex, 'ǂǁǀ')).toEqual([index()]);
  rmSync(file('moving'));
  await until('it to go', async () => (await recent()).every(({ id }) => id !== 'moving'));
  for (const text of ['hunter', 'aardvark', 'ǂǁǀ', 'Named in pi'])
    expect(filesHolding(pier.cli.home.searchIndex, text)).toEqual([]);
});

test('an index that is damaged, missing or of another version rebuilds itself', async () => {
  const damage = () => writeFileSync(index(), Buffer.alloc(statSync(index()).size, 'junk'));
  for (const [number, spoil] of [damage, () => rmSync(index())].entries()) {
    spoil();
    new Session(cwd).turn('fresh', `spoiled${number}`).write(file(`fresh${number}`));
    expect([await idsFor('cafe'), await idsFor(`spoiled${number}`)]).toEqual([['scripts'], [`fresh${number}`]]);
  }
  await pier.cli.exec(['quit']);
  const database = new DatabaseSync(index());
  database.exec("PRAGMA user_version = 99; UPDATE texts SET folded = ''");
  database.close();
  expect(await pier.cli.json(['search', 'cafe'])).toMatchObject([{ conversation: 'scripts' }]);
});

test('the topic keeps to the pinned and the recent, the command line lists all, and many can go at once', async () => {
  writeFileSync(file('scripts').replace(/l$/, ''), '{"pinned": true, "title": "Kept on top"}');
  const before = (await pier.cli.json(['list', 'conversations'])).length;
  for (let number = 0; number < 250; number++) new Session(cwd).turn(`Many ${number}`, 'ʘʬʭ').write(file(`n${number}`));
  expect(await pier.cli.json(['list', 'conversations'])).toHaveLength(before + 250);
  const topic = await recent();
  expect(topic).toHaveLength(RECENT_CONVERSATIONS + 1);
  expect(topic[0]).toMatchObject({ id: 'scripts', title: 'Kept on top', isPinned: true });

  expect(await idsFor('ʘʬʭ')).toHaveLength(MAX_FOUND);
  for (let number = 0; number < 250; number++) rmSync(file(`n${number}`));
  expect([await idsFor('ʘʬʭ'), await idsFor('cafe')]).toEqual([[], ['scripts']]);
  expect(filesHolding(pier.cli.home.searchIndex, 'ʬʭ')).toEqual([]);
});

test('pi resumes with its history although the last line is foreign', async () => {
  new Session(cwd).turn('remember the walrus', 'I will').line('{"note":"from a script"}').write(file('foreign'));
  expect(await pier.cli.run('work', 'and now?', '--conversation', 'foreign')).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(pier.gateway.requests.at(-1).body)).toContain('remember the walrus');
  expect(await idsFor('walrus now?')).toEqual(['foreign']);
});

test('pi resumes with its history although a line in the middle is lost, which is mended once', async () => {
  new Session(cwd).turn('remember the otter', 'lost reply').turn('and the seal', 'I will').write(file('gap'));
  editFile(file('gap'), (text) => text.replace(/lost reply.*/, ''));
  for (const prompt of ['and now?', 'and then?']) {
    await pier.cli.run('work', prompt, '--conversation', 'gap');
    expect(JSON.stringify(pier.gateway.requests.at(-1).body)).toMatch(/remember the otter.*and the seal/);
    await pier.cli.exec(['quit']);
  }
  expect(readFileSync(file('gap'), 'utf8').match(/"mends"/g)).toHaveLength(1);
});

test('a profile that keeps no history leaves nothing after a quit, nor after a crash', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('private', gateway.url);
  await cli.run('private', 'kept');
  await cli.spare('private'); // It was started to write to Pier's data, so it must not be used.
  cli.editProfile('private', { history: false });
  const folder = temporaryFolder(cli.home);

  const { conversation } = await cli.run('private', 'the narwhal plan');
  await cli.run('private', 'go on', '--conversation', conversation);
  expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('the narwhal plan');
  expect(await cli.json(['list', 'conversations'])).toContainEqual(expect.objectContaining({ id: conversation }));
  expect(await idsFor('narwhal')).toEqual([]);
  expect(filesHolding(cli.home.path, 'narwhal')).toEqual([]);
  expect(readdirSync(join(folder, 'private'))).toEqual([`${conversation}.jsonl`]);
  if (isLinux) expect(statSync(folder).mode & 0o777).toBe(0o700);
  await cli.exec(['quit']);
  expect(existsSync(folder)).toBe(false);

  await cli.run('private', 'the narwhal plan');
  const { pid } = await cli.json(['status']);
  process.kill(pid, 'SIGKILL');
  await until('Pier to end', () => !isRunning(pid));
  expect(filesHolding(folder, 'narwhal')).toHaveLength(1);
  await cli.json(['status']);
  expect(existsSync(folder)).toBe(false);
});

test('while the index is built, a search tells what the newest conversations hold, and ends with all', async () => {
  const filler = (seed: number) => Array.from({ length: 12_000 }, (_, at) => (seed * 7919 + at * 104_729).toString(36));
  const ids = Array.from({ length: 90 }, (_, age) => `aged-${age}`);
  await pier.cli.exec(['quit']);
  for (const [age, id] of ids.entries()) {
    new Session(cwd).turn('hi', `${filler(age).join(' ')} lighthouse`).write(file(id));
    utimesSync(file(id), 4e9 - age, 4e9 - age);
  }
  await pier.cli.json(['status']);

  const { client, close } = await pier.cli.link();
  const updates = [];
  const found = await client.call(
    'history.search',
    { query: 'lighthouse' },
    { onUpdate: (each) => updates.push(each) },
  );
  close();
  expect(found.map(({ id }) => id)).toEqual(ids);
  const partial = updates.find((update) => update.found.length > 0);
  expect(partial.found).toEqual(found.slice(0, partial.found.length));
  expect(partial.found.length + partial.unread).toBeGreaterThanOrEqual(ids.length);
  expect(partial.found.length).toBeLessThan(ids.length);
});
