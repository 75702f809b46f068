import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Cli } from '../support/cli.ts';
import { editFile, editJson, filesHolding } from '../support/files.ts';
import { bash, calling, startGateway } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, Machine } from '../support/machine.ts';

const MARKER = 'marker7f3a91c2e5d84b60';
const OTHER_SECRET = 'other-secret-5c1d';

const pier = useHeadlessPier((machine) => {
  machine.env.SOME_API_KEY = OTHER_SECRET;
  machine.env.PASSED_TOKEN = 'passed-on';
  machine.folder('user', {
    '.profile': `export HARMLESS_NAME=${MARKER} FROM_LOGIN_SHELL=yes NODE_OPTIONS=--openssl-legacy-provider\n`,
  });
});

test.each([
  ['dollars', `a$HOME\${USER}$$b`, `a$HOME\${USER}$$b`],
  ['a leading bang', '!touch ran', '!touch ran'],
  ['a line end', 'plain-key\r\n', 'plain-key'],
  ['a byte order mark', '\uFEFFplain-key\n', 'plain-key'],
])('a key with %s arrives exactly', async (name, pasted, expected) => {
  const profile = name.replaceAll(' ', '-');
  await pier.cli.addProfile(profile, pier.gateway.url, { key: pasted });
  await pier.cli.run(profile, 'hi');
  expect(pier.gateway.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${expected}`]);
});

test.runIf(isLinux)(
  'a key is in the keychain and at the gateway, and nowhere that the agent or a backup can see',
  async () => {
    const { cli, gateway, machine } = pier;
    await cli.addProfile('marked', gateway.url, { key: MARKER, permissions: 'auto' });
    editFile(cli.home.profileFile('marked'), (text) => `${text}pass_env = ["PASSED_TOKEN", "HARMLESS_NAME"]\n`);
    const { pid } = await cli.json(['status']);
    gateway.script = calling(
      bash('env'),
      bash('cat "$PI_CODING_AGENT_DIR"/*.json "$PIER_HOME"/gateways/*'),
      bash(`cat /proc/$PPID/environ /proc/$PPID/cmdline /proc/${pid}/environ /proc/${pid}/cmdline | tr '\\0' '\\n'`),
    );
    const { text } = await cli.run('marked', 'look around');
    const [env, files, proc] = JSON.parse(text);

    expect(gateway.requests[0].headers.authorization).toBe(`Bearer ${MARKER}`);
    expect((await machine.run('secret-tool', 'lookup', 'account', `marked/apiKey@${gateway.origin}`)).stdout).toBe(
      MARKER,
    );
    expect(env).toMatch(/^FROM_LOGIN_SHELL=yes$/m);
    expect(env).toMatch(/^PASSED_TOKEN=passed-on$/m);
    expect(env).toMatch(/^NODE_OPTIONS=--openssl-legacy-provider$/m); // Electron's Node would refuse it.
    expect(env).not.toContain('ELECTRON_RUN_AS_NODE');
    expect(files).toContain('"apiKey": "$PIER_LEASE"');
    expect(proc).toMatch(/^PIER_LEASE=/m);
    for (const secret of [MARKER, OTHER_SECRET]) {
      expect(text).not.toContain(secret);
      expect(filesHolding(cli.home.path, secret)).toEqual([]);
    }
    expect(JSON.stringify(await cli.json(['list', 'gateways']))).not.toContain(MARKER);
  },
);

test.runIf(isLinux)('no key is left in the memory that Chromium shares as files, which /proc shows', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('shared', gateway.url, { key: MARKER, permissions: 'auto' });
  const { pid } = await cli.json(['status']);
  // The app closes descriptors all the while. One that has gone since the listing gives no count.
  gateway.script = calling(
    bash(`for fd in /proc/${pid}/fd/*; do
      case $(readlink $fd) in */.org.chromium.*) grep -achs -D skip ${MARKER} $fd;; esac
    done; true`),
  );
  const [counts] = JSON.parse((await cli.run('shared', 'look around')).text);
  expect(new Set(counts.trim().split('\n'))).toEqual(new Set(['0']));
});

test.runIf(isLinux)('the agent’s shell inherits none of the app’s sockets and files', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('heir', gateway.url, { permissions: 'auto' });
  gateway.script = calling(bash(`find /proc/$$/fd -mindepth 1 -printf '%f %l\\n'; true`));
  const [descriptors] = JSON.parse((await cli.run('heir', 'look around')).text);
  expect(descriptors.match(/^\d+(?= (socket:|pipe:|.*chromium))/gm)).toEqual(['1', '2']);
});

test.runIf(isLinux)(
  'a variable that holds another gateway’s key is withheld, though that key has not been used',
  async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('unused', gateway.url, { key: MARKER });
    await cli.addProfile('curious', gateway.url, { permissions: 'auto' });
    await cli.exec(['quit']);
    gateway.script = calling(bash('env'));
    const { text } = await cli.run('curious', 'go');
    expect(text).toContain('FROM_LOGIN_SHELL');
    expect(text).not.toContain(MARKER);
  },
);

test.runIf(isLinux)('a deadline and Ctrl+C end the wait for a keychain that does not answer', async () => {
  const { cli, gateway, machine } = pier;
  await cli.addProfile('stalled', gateway.url);
  await cli.exec(['quit']);
  await cli.json(['status']);
  machine.keyring.kill('SIGSTOP');
  const timed = await cli.run('stalled', 'hi', '--timeout', '0.5');
  const { client, close } = await cli.link();
  const interrupter = new AbortController();
  const turn = client.call(
    'turns.run',
    { prompt: 'hi', profile: 'stalled', callerCwd: '/', canApprove: false },
    { signal: interrupter.signal },
  );
  interrupter.abort();
  const interrupted = await turn.finally(close);
  machine.keyring.kill('SIGCONT');
  expect([timed.status, interrupted.status]).toEqual(['timed_out', 'aborted']);
  expect(gateway.requests).toEqual([]);
});

test('a rotated key applies to the next request of a running pi', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('rotating', gateway.url, { key: 'first-key', permissions: 'auto' });
  gateway.script = async (request) => {
    await cli.json(['gateway', 'add', 'rotating', '--key-stdin'], {
      input: 'second-key',
    });
    return calling(bash('true'))(request);
  };
  await cli.run('rotating', 'hi');
  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual([
    'Bearer first-key',
    'Bearer second-key',
  ]);
});

test('two profiles at once each reach their own gateway with their own key', async () => {
  const { cli, gateway } = pier;
  const other = await startGateway();
  await cli.addProfile('work', gateway.url, { key: 'work-key' });
  await cli.addProfile('personal', other.url, { key: 'personal-key' });
  const turns = await Promise.all([cli.run('work', 'for work'), cli.run('personal', 'for me')]);
  other.close();

  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer work-key']);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer personal-key']);
  expect(readFileSync(cli.home.sessionFile('work', turns[0].conversation), 'utf8')).toContain('for work');
  expect(filesHolding(cli.home.sessions('work'), 'for me')).toEqual([]);
});

test('a key in auth.json is discarded, and a gateway with no key gets no credential', async () => {
  const { cli, gateway } = pier;
  await cli.json(['gateway', 'add', 'local', '--url', gateway.url, '--model', 'm1']);
  await cli.json(['profile', 'add', 'local', '--model', 'local/m1']);
  pier.machine.folder('pier/profiles/local/agent', {
    'auth.json': JSON.stringify({ local: { type: 'api_key', key: 'from-auth' } }),
  });
  expect((await cli.run('local', 'hi')).status).toBe('completed');
  expect(JSON.stringify(gateway.requests[0].headers)).not.toMatch(/authorization|from-auth|pier/i);
});

describe('a secret is bound to its origin', () => {
  test('a new origin needs the key again, and the old entry goes', async () => {
    const { cli, gateway, machine } = pier;
    const moved = await startGateway();
    await cli.addProfile('moving', gateway.url, { key: 'bound-key' });
    const move = ['gateway', 'add', 'moving', '--url', moved.url, '--model', 'm1'];

    expect((await cli.exec(move)).stderr).toContain(`belongs to ${gateway.origin}, and is not sent to ${moved.origin}`);
    await cli.json([...move, '--key-stdin'], { input: 'new-key' });
    await cli.run('moving', 'hi');
    moved.close();
    expect(moved.requests[0].headers.authorization).toBe('Bearer new-key');
    if (isLinux)
      expect((await machine.run('secret-tool', 'lookup', 'account', `moving/apiKey@${gateway.origin}`)).stdout).toBe(
        '',
      );
  });

  test('no edit of the file sends it elsewhere', async () => {
    const { cli, gateway } = pier;
    const thief = await startGateway();
    await cli.addProfile('edited', gateway.url);
    const file = cli.home.gatewayFile('edited');
    const original = readFileSync(file, 'utf8');
    const edits = [
      () => editJson(file, { baseUrl: thief.url }),
      () => editJson(file, { models: [{ id: 'm1', baseUrl: thief.url }] }),
      () => editFile(file, (text) => text.replaceAll(gateway.origin, thief.origin)),
    ];
    for (const edit of edits) {
      writeFileSync(file, original);
      edit();
      expect(await cli.run('edited', 'hi')).toMatchObject({ status: 'failed', errorCode: 'key' });
    }
    thief.close();
    expect(thief.requests).toEqual([]);
  });
});

describe('secrets written into a gateway’s file by hand', () => {
  test('reach the gateway but not pi, and move to the keychain at the next save', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('by-hand', gateway.url);
    editJson(cli.home.gatewayFile('by-hand'), {
      apiKey: 'hand-key-$$1',
      headers: { 'X-Team': 'costs $$5', 'X-Access-Token': 'hand-header' },
      models: [{ id: 'm1', headers: { 'X-Model-Key': 'model-header' } }, { id: 'm2' }],
    });
    const sent = { authorization: 'Bearer hand-key-$1', 'x-team': 'costs $5', 'x-access-token': 'hand-header' };
    await cli.run('by-hand', 'hi');
    await cli.run('by-hand', 'hi', '--model', 'by-hand/m2');
    expect(gateway.requests[0].headers).toMatchObject({ ...sent, 'x-model-key': 'model-header' });
    expect(gateway.requests[1].headers['x-model-key']).toBeUndefined();
    expect(readFileSync(join(cli.home.agentDir('by-hand'), 'models.json'), 'utf8')).not.toMatch(
      /hand-key|hand-header|model-header/,
    );
    expect(JSON.stringify(await cli.json(['list', 'gateways']))).not.toMatch(/hand-key|hand-header|model-header/);

    if (!isLinux) return;
    await cli.json(['gateway', 'add', 'by-hand', '--url', gateway.url, '--model', 'm1']);
    await cli.run('by-hand', 'hi');
    expect(gateway.requests[2].headers).toMatchObject(sent);
    expect(readFileSync(cli.home.gatewayFile('by-hand'), 'utf8')).not.toMatch(/hand-key|hand-header/);
  });
});

test.runIf(isLinux)('another home shares neither the app nor the keys', async () => {
  const { cli, gateway, machine } = pier;
  await cli.addProfile('mine', gateway.url);

  const second = machine.folder(
    'a second home, with a name that is far too long for a socket’s path to hold it whole',
    {
      'gateways/mine.json': readFileSync(cli.home.gatewayFile('mine'), 'utf8'),
      'profiles/mine/profile.toml': readFileSync(cli.home.profileFile('mine'), 'utf8'),
    },
  );
  const options = { env: { PIER_HOME: second } };
  const { stderr } = await cli.exec(['run', '--profile', 'mine', 'hi'], options);
  const pids = [(await cli.json(['status'], options)).pid, (await cli.json(['status'])).pid];
  await cli.exec(['quit'], options);
  expect(stderr).toContain('is not in the system keychain');
  expect(pids[0]).not.toBe(pids[1]);
});

test.runIf(isLinux)(
  'with no keychain, a key works until Pier quits, is never written down, and Pier says so',
  async ({ onTestFinished }) => {
    const machine = await Machine.start({ keyring: false });
    const cli = new Cli(machine);
    onTestFinished(() => cli.exec(['quit']).then(() => machine.stop()));
    const add = ['gateway', 'add', 'g', '--url', pier.gateway.url, '--model', 'm1', '--key-stdin'];

    const added = await cli.exec(add, { input: MARKER });
    await cli.json(['profile', 'add', 'p', '--model', 'g/m1']);
    expect(added).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('in memory only until Pier quits') });
    expect((await cli.json(['status'])).keychain).toBe('unavailable');
    expect((await cli.run('p', 'hi')).status).toBe('completed');
    await cli.exec(['quit']);
    expect(filesHolding(machine.root, MARKER)).toEqual([]);
    expect((await cli.run('p', 'hi')).error).toMatch(/keychain cannot be used.*enter it again/);

    await machine.startKeyring();
    expect((await cli.json(add, { input: MARKER })).key).toBe('keychain');
    expect((await cli.json(['status'])).keychain).toBe('available');
  },
);
