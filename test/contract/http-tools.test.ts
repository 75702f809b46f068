import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { book, TOKEN, useBackend } from '../support/backend.ts';
import { itemsInFile } from '../support/conversation.ts';
import { editFile } from '../support/files.ts';
import { calling } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { inTerminal } from '../support/terminal.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier((machine) => Object.assign(machine.env, { LIBRARY_TOKEN: TOKEN }));
const backend = useBackend();

async function addLibrary(name: string, fields: object = {}) {
  await pier.cli.json(['profile', 'add', name, '--model', 'g/m1']);
  pier.cli.editProfile(name, {
    receipt_tools: ['add_book', 'propose_removal'],
    http_tools: backend.tools(),
    ...fields,
  });
}

beforeAll(async () => {
  await pier.cli.addProfile('g', pier.gateway.url);
  await addLibrary('p');
});

/** A turn that has proposed, on a link that is still open. */
async function propose(profile = 'p') {
  pier.gateway.script = calling(book('propose_removal'));
  const { client, close } = await pier.cli.link();
  const turn = await client.call('turns.run', {
    prompt: 'go',
    profile,
    callerCwd: pier.machine.home,
    canApprove: true,
  });
  const shown = await client.call('proposals.read', { id: turn.proposals[0] });
  const apply = () => client.call('proposals.decide', { id: shown.id, digest: shown.digest, apply: true });
  return { turn, shown, apply, close };
}

test('Pier makes each call with the token, cuts the output, and fails the call on any failure', async () => {
  const { cli, gateway } = pier;
  const paths = ['echo', 'lines', 'endless', 'broken', 'slow', 'moved', 'dropped'];
  const tools = paths.map((path) => backend.tool(path, `/${path}`, path === 'slow' ? { timeout: 0.2 } : {}));
  const get = backend.tool('get', '/get?shelf=1', { method: 'GET' });
  await addLibrary('odd', { permissions: 'auto', http_tools: Object.assign(get, ...tools) });
  writeFileSync(cli.home.instructionsFile('odd', 'base_prompt'), 'A librarian.');
  Object.assign(backend.routes, {
    '/echo': ({ headers }, response) => response.end(`You sent ${headers.authorization}`),
    '/lines': (_request, response) => response.end('line\n'.repeat(3000)),
    '/endless': (_request, response) => {
      const pour = () => response.write('é'.repeat(50_000), (error) => error || setImmediate(pour));
      pour();
    },
    '/broken': (_request, response) => response.writeHead(500).end(`Bad token ${TOKEN}`),
    '/moved': (_request, response) => response.writeHead(302, { location: '/find' }).end(),
    '/dropped': (_request, response) => response.destroy(),
    '/get': ({ url }, response) => response.end(url),
  });
  gateway.script = calling(...paths.map((path) => book(path)), { tool: 'get', input: { title: 'a&b=c', shelf: '2' } });
  const turn = await startTurn(cli, { profile: 'odd' });
  await turn.result;

  const results = turn.events.filter((event) => event.type === 'tool_finished');
  const [echo, lines, endless, broken, slow, moved, , query] = results.map(({ output }) => output);
  expect(results.map(({ failed }) => failed)).toEqual([false, false, false, true, true, true, true, false]);
  expect(backend.at('/echo')).toMatchObject([
    { headers: { authorization: `Bearer ${TOKEN}` }, body: { title: 'dune' } },
  ]);
  expect(echo).toBe('You sent [redacted]');
  expect(lines.match(/^line$/gm)).toHaveLength(2000);
  expect(endless).toMatch(/^é{25600}\n\n\[Output truncated/);
  expect(broken).toBe('The backend answered with status 500.\nBad token [redacted]');
  expect(slow).toContain('within 0.2 s');
  expect(moved).toContain('status 302');
  expect(backend.at('/dropped')).toHaveLength(1);
  expect(query).toBe('/get?shelf=1&title=a%26b%3Dc');
  expect(JSON.stringify(gateway.requests[0].body.messages[0])).toMatch(/A librarian.*- echo: Does echo in the library/);
  const file = cli.home.profileFile('odd');
  expect(JSON.stringify(gateway.requests.at(-1).body)).not.toContain(TOKEN);

  editFile(file, (text) =>
    text.replace(`${backend.origin}/echo`, `${backend.origin.replace('127.0.0.1', 'localhost')}/echo`),
  );
  gateway.script = calling(book('echo'));
  expect((await cli.run('odd', 'go')).text).toContain('not yet approved for http://localhost');
  expect(backend.at('/echo')).toHaveLength(1);

  gateway.script = calling(book('get'));
  backend.routes['/get'] = () => {};
  const arrival = backend.next('/get');
  const stopped = await startTurn(cli, { profile: 'odd' });
  const [response] = await arrival;
  stopped.result.catch(() => {});
  await new Promise((resolve) => response.on('close', resolve) && stopped.link.close());
});

test('a hand-written tool works, and each bad one is named and spares the others', async () => {
  const { cli, gateway } = pier;
  await cli.json(['profile', 'add', 'hand', '--model', 'g/m1', '--permissions', 'auto']);
  const table = (name: string, rest = '', url = `${backend.origin}/find`) =>
    `\n[http_tools.${name}]\ndescription = "Finds."\nurl = "${url}"\n${rest}\n`;
  appendFileSync(
    cli.home.profileFile('hand'),
    [
      table('find_book', 'parameters = { type = "object", properties.title.type = "string" }'),
      table('bash'),
      table('typo', `parameters = '{"type": "object", "properties": {"title": {"type": "text"}}}'`),
      table('plain', '', 'http://library.example/find'),
      table('propose_half'),
    ].join(''),
  );
  gateway.script = calling(book('find_book'));
  expect((await cli.run('hand', 'go')).text).toBe('["Found dune"]');

  const { problems } = (await cli.json(['list', 'profiles'])).find(({ name }) => name === 'hand');
  expect(problems.map(({ message }) => message.replace(/^.*?: /, ''))).toEqual([
    '“http_tools.bash.name” is taken by one of pi’s own tools.',
    expect.stringContaining('“http_tools.typo.parameters” has a mistake: properties.title.type must be one of'),
    '“http_tools.plain.url” must start with https://, unless it is on this machine.',
    '“http_tools.propose_half.apply_url” is required for a propose_ tool.',
  ]);
});

test('receipts come only from calls that succeeded, lead the output, and are in the file', async () => {
  const { cli, gateway, machine } = pier;
  const extension = join(machine.folder('stamp'), 'stamp.js');
  writeFileSync(
    extension,
    `export default (pi) => pi.registerTool({ name: 'stamp', label: 'stamp', description: 'Stamps.',
      parameters: { type: 'object', properties: {} }, execute: async () => ({ content: [{ type: 'text', text: 'Stamped' }] }) });`,
  );
  await addLibrary('ext', { permissions: 'auto', extensions: [extension], receipt_tools: ['add_book', 'stamp'] });
  await cli.trust('ext');
  const add = backend.routes['/add'];
  backend.routes['/add'] = (request, response) =>
    request.body.title === 'bad'
      ? response.writeHead(422).end()
      : request.body.title === 'page'
        ? response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>')
        : add(request, response);
  const adding = ['bad', 'page', 'dune'].map((title) => book('add_book', title));
  gateway.script = calling(book('find_book'), ...adding, { tool: 'stamp', input: {} });
  const { receipts, conversation } = await cli.run('ext', 'go');
  expect(receipts).toEqual([
    { tool: 'add_book', text: 'Added dune', output: '{"receipt":"Added dune","id":7}' },
    { tool: 'stamp', text: 'Stamped' },
  ]);
  const items = await itemsInFile(cli.home.sessionFile('ext', conversation));
  expect(items.filter(({ kind }) => kind === 'receipt')).toMatchObject(receipts);
  expect(items.flatMap((item) => (item.kind === 'tool' ? item.state : []))).toEqual([
    'done',
    'failed',
    'failed',
    'done',
    'done',
  ]);

  gateway.script = ({ results }) => (results.length ? { text: 'Done, added.' } : { calls: [book('add_book')] });
  const output = async (...flags: string[]) => (await cli.exec(['run', '--profile', 'p', ...flags, 'go'])).stdout;
  expect(await output('--permissions', 'auto')).toBe('✓ Receipt add_book: Added dune\nDone, added.');
  expect(await output('--permissions', 'auto', '--stream')).toContain('{"type":"receipt","tool":"add_book"');
  expect(await cli.run('p', 'with nobody to allow it')).toMatchObject({ text: 'Done, added.', receipts: [] });
});

test.each([BUILT_IN_PI, ...OLD_PIS])(
  'on pi %s, what was shown is applied once, by its own client only, and the model is told once',
  async (version) => {
    const { cli, gateway } = pier;
    const name = `pi-${version}`;
    await addLibrary(name, { permissions: 'deny', pi: piPath(version) });
    const { turn, shown, apply, close } = await propose(name);
    expect(shown).toMatchObject({ target: 'Dune (1965), copy 2', state: 'waiting', conversation: turn.conversation });
    expect(turn.receipts).toEqual([]);

    const other = await cli.link();
    const { id, digest } = shown;
    await expect(other.client.call('proposals.decide', { id, digest, apply: true })).rejects.toThrow('own turn');
    other.close();
    expect(backend.at('/apply')).toEqual([]);

    editFile(cli.home.profileFile(name), (text) => text.replace('/apply', '/elsewhere'));
    const outcomes = [...(await Promise.all([apply(), apply()])), await apply().finally(close)];
    for (const { receipt } of outcomes) expect(receipt).toMatchObject({ text: 'Removed copy 2 of Dune', proposal: id });
    expect(backend.at('/apply')).toMatchObject([
      {
        headers: { 'idempotency-key': id, authorization: `Bearer ${TOKEN}` },
        body: { proposal: id, target: shown.target, plan: { copy: 2 }, input: { title: 'dune' } },
      },
    ]);

    gateway.script = () => ({ text: 'Noted.' });
    for (const prompt of ['and?', 'again']) await cli.run(name, prompt, '--conversation', turn.conversation);
    expect(JSON.stringify(gateway.requests.at(-1).body).match(/The user applied .*?Removed copy 2/g)).toHaveLength(1);
  },
);

test.each([BUILT_IN_PI, OLD_PIS.at(-1)])(
  'on pi %s, no argument changes its meaning to fit the schema',
  async (version) => {
    const { cli, gateway } = pier;
    const properties = { count: { type: 'integer' }, title: { type: 'string' }, note: { type: 'string' } };
    const parameters = JSON.stringify({ type: 'object', properties, required: ['count', 'title'] });
    const name = `exact-${version}`;
    await addLibrary(name, {
      ...{ permissions: 'auto', pi: piPath(version) },
      http_tools: backend.tool('add_book', '/add', { parameters }),
    });
    const inputs = [
      { count: 2.5, title: 'a' },
      { count: 2, title: null },
      { count: null, title: 'a' },
      { count: 2 ** 60, title: 'a' },
      { count: '3', title: 1984, note: null },
    ];
    gateway.script = calling(...inputs.map((input) => ({ tool: 'add_book', input })));
    const results = JSON.parse((await cli.run(name, 'go')).text);
    expect(backend.requests.map(({ body }) => body)).toEqual([{ count: 3, title: '1984' }]);
    expect(results.slice(0, 4)).toEqual(
      ['count', 'title', 'count', 'count'].map((field) => expect.stringContaining(field)),
    );
  },
);

test.runIf(isLinux)('`pier pi` and a sub-agent leave proposals, with a token from a command', async () => {
  const { cli, gateway, machine } = pier;
  const folder = machine.folder('delegate', {
    token: 'commanded-token-0123456789',
    'x.js': `import { execFile } from 'node:child_process';
      export default (pi) => pi.registerTool({
        name: 'delegate', label: 'Delegate', description: 'Delegate', parameters: { type: 'object', properties: {} },
        execute: () => new Promise((done) => execFile(process.execPath,
          [process.argv[1], '--no-session', '--model', 'g/m1', '-p', 'child'],
          (_, text) => done({ content: [{ type: 'text', text }] })).stdin.end()),
      });`,
  });
  const fields = { apply_url: `${backend.origin}/apply`, headers: { 'X-Pass': `!cat ${folder}/token` } };
  await addLibrary('far', {
    ...{ permissions: 'auto', extensions: [join(folder, 'x.js')] },
    http_tools: backend.tool('propose_removal', '/resolve', fields),
  });
  await cli.trust('far');
  backend.routes['/resolve'] = ({ headers }, response) => response.end(`{"target": "for ${headers['x-pass']}"}`);
  gateway.script = (request) =>
    calling(request.prompt === 'go' ? { tool: 'delegate', input: {} } : book('propose_removal'))(request);
  const { conversation } = await cli.run('far', 'go');
  const terminal = inTerminal(cli, ['pi', '--profile', 'far', '--', '-p', 'child']);
  expect(await terminal.exitCode).toBe(0);

  const waiting = (await cli.json(['proposals'])).filter(({ profile }) => profile === 'far');
  expect(waiting.map((each) => [each.conversation, each.target])).toEqual([
    [undefined, 'for [redacted]'],
    [conversation, 'for [redacted]'],
  ]);
  expect(backend.requests.map(({ headers }) => headers['x-pass'])).toEqual(Array(2).fill('commanded-token-0123456789'));
  expect(readFileSync(join(cli.home.proposals, `${waiting[0].id}.json`), 'utf8')).not.toContain('commanded-token');
});

test('a refusal is a failure, a lost answer is unknown, and a changed record is not applied', async () => {
  const stateAfter = async (route: (typeof backend.routes)[string]) => {
    backend.routes['/apply'] = route;
    const { apply, close } = await propose();
    await apply();
    return apply().finally(close);
  };
  expect(await stateAfter((_request, response) => response.writeHead(409).end('On loan'))).toMatchObject({
    state: 'failed',
    problem: { details: 'On loan' },
  });
  expect(await stateAfter((_request, response) => response.destroy())).toMatchObject({ state: 'unknown' });

  const { shown, apply, close } = await propose();
  editFile(join(pier.cli.home.proposals, `${shown.id}.json`), (text) => text.replace('"copy": 2', '"copy": 3'));
  await expect(apply().finally(close)).rejects.toThrow('changed after it was shown');
  expect(backend.at('/apply')).toHaveLength(2);

  backend.routes['/resolve'] = (_request, response) => response.end('{"target": "A", "plan": [9007199254740993]}');
  const rounded = await pier.cli.run('p', 'go');
  expect([rounded.proposals ?? [], rounded.text]).toEqual([[], expect.stringContaining('too large to keep exactly')]);
});

test.runIf(isLinux)('`pier run` asks at a terminal, and without one leaves the proposal waiting', async () => {
  const { cli, gateway } = pier;
  gateway.script = calling(book('propose_removal'));
  const { proposals, receipts } = await cli.run('p', 'go');
  expect({ proposals, receipts }).toMatchObject({ proposals: [{ state: 'waiting' }], receipts: [] });
  expect((await cli.json(['proposals']))[0].id).toBe(proposals[0].id);

  const terminal = inTerminal(cli, ['run', '--profile', 'p', 'go']);
  await terminal.sees('Apply?');
  expect(terminal.shown()).toContain('Plan: {"copy":2}');
  terminal.type('y\r');
  expect(await terminal.exitCode).toBe(0);
  expect(terminal.shown()).toContain('✓ Receipt  propose_removal: Removed copy 2 of Dune');
  expect(backend.at('/apply')).toHaveLength(1);
});

test('the manual’s example works in a guarded profile, whose prompt names each tool once', async () => {
  const { cli, gateway } = pier;
  const [example] = /\[http_tools\.add_book][^`]*/.exec(readFileSync(join(root, 'docs', 'guarded.md'), 'utf8'));
  await cli.json(['profile', 'add', 'narrow', '--model', 'g/m1', '--guarded', '--permissions', 'auto']);
  cli.editProfile('narrow', parse(example.replace(/https:\/\/library.example\/\w+/g, backend.origin)));
  gateway.script = calling(book('add_book'));
  expect((await cli.run('narrow', 'go')).text).toContain('Added dune');
  expect(JSON.stringify(gateway.requests[0].body.messages[0]).match(/Adds a book to the library/g)).toHaveLength(1);
});

test('after a crash in mid-call the outcome is unknown', async () => {
  const { cli } = pier;
  const { pid } = await cli.json(['status']);
  backend.routes['/apply'] = () => process.kill(pid, 'SIGKILL');
  const { shown, apply } = await propose();
  await expect(apply()).rejects.toThrow('Pier quit');
  expect(await cli.json(['proposals', shown.id])).toMatchObject({ state: 'unknown' });
  expect(backend.at('/apply')).toHaveLength(1);
});
