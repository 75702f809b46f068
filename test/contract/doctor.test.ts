import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import type { Script } from '../../electron/tour/script.ts';
import { editJson } from '../support/files.ts';
import { calling, echo, startGateway, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { piPath } from '../support/pis.ts';

const pier = useHeadlessPier();

const healthy = calling({ tool: 'ls', input: {} });
const refusal = (status: number, message: string) => ({ error: { status, body: { error: { message } } } });

async function doctor(...args: string[]) {
  const { exitCode, stdout } = await pier.cli.exec(['doctor', '--json', ...args]);
  const { ok, checks } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  return checks;
}

test('with nothing set up, it checks the keychain and the built-in pi', async () => {
  expect(await doctor()).toMatchObject([
    { name: 'keychain', ok: true },
    { name: 'profile tour', status: 'ok' },
  ]);
});

describe('it names the fault', () => {
  test.each([
    ['401', refusal(401, 'Bad key'), 'refused the key'],
    ['403', refusal(403, 'scope_insufficient'), 'does not let this key use “m1”'],
    ['an unknown model', refusal(404, 'The model m1 does not exist'), 'does not know the model “m1”'],
    ['no tool calling', refusal(400, 'registry.ollama.ai/library/m1 does not support tools'), 'rejects tool calling'],
    ['a fault that pi would retry', refusal(500, 'Down'), 'failed'],
  ])('%s', async (name, reply, detail) => {
    const id = name.replaceAll(' ', '-');
    await pier.cli.json(['gateway', 'add', id, '--url', pier.gateway.url, '--model', 'm1']);
    pier.gateway.script = () => reply;
    const [check] = await doctor('--model', `${id}/m1`);
    expect(check).toMatchObject({ ok: false, detail: expect.stringContaining(detail) });
    expect(check.fix).toBeUndefined();
    expect(pier.gateway.requests.filter(({ prompt }) => prompt.includes('test of the connection'))).toHaveLength(1);
  });

  test('nothing is listening', async () => {
    const closed = await startGateway();
    closed.close();
    await pier.cli.json(['gateway', 'add', 'closed', '--url', closed.url, '--model', 'm1']);
    expect((await doctor('--model', 'closed/m1'))[0].detail).toContain('nothing is listening there');
  });

  test('a name that does not resolve', async () => {
    await pier.cli.json(['gateway', 'add', 'nowhere', '--url', 'https://gateway.invalid/v1', '--model', 'm1']);
    expect((await doctor('--model', 'nowhere/m1'))[0].detail).toContain('does not resolve');
  });

  test.runIf(isLinux)('a certificate that is not trusted', async ({ onTestFinished }) => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((file) => join(pier.machine.root, file));
    await pier.machine.run(
      'openssl',
      ...'req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1'.split(' '),
      '-keyout',
      key,
      '-out',
      cert,
    );
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) });
    onTestFinished(() => void server.close());
    const url = (await listenOnLoopback(server)).replace('http', 'https');
    await pier.cli.json(['gateway', 'add', 'self-signed', '--url', url, '--model', 'm1']);
    expect((await doctor('--model', 'self-signed/m1'))[0].detail).toContain('certificate is not trusted');
  });

  test('an extra argument that pi does not know', async () => {
    await pier.cli.addProfile('bogus', pier.gateway.url);
    pier.cli.editProfile('bogus', { args: ['--bogus'] });
    expect((await doctor('bogus'))[0].problem).toMatchObject({
      hint: expect.stringContaining('extra arguments (`--bogus`)'),
      place: { section: 'profiles', id: 'bogus/Arguments' },
    });
  });

  test('a version that only a pi of the user’s own has', async () => {
    await pier.cli.json(['install', piPath('0.84.0')]);
    await pier.cli.addProfile('pinned', pier.gateway.url);
    pier.cli.editProfile('pinned', { pi: '0.84.0' });
    expect((await doctor('pinned'))[0].problem.hint).toContain(piPath('0.84.0'));
  });

  test('a model that answers but calls no tool is a warning', async () => {
    await pier.cli.addProfile('chatty', pier.gateway.url);
    pier.gateway.script = echo;
    expect(await doctor('chatty')).toMatchObject([
      { status: 'warning', detail: expect.stringContaining('did not call the tool') },
    ]);
  });
});

describe('it finds a fix, which works', () => {
  test('for a gateway that rejects the developer role, store and max_completion_tokens, one after another', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('fussy', gateway.url);
    editJson(cli.home.gatewayFile('fussy'), {
      models: [{ id: 'm1', reasoning: true, compat: { supportsStore: true } }],
    });
    cli.editProfile('fussy', { pi: piPath('1.0.3') }); // The built-in pi sends that role to OpenAI alone.
    gateway.script = (request) => {
      const field = ['store', 'max_completion_tokens'].find((name) => name in request.body);
      if (request.body.messages[0].role === 'developer') return refusal(400, 'Unexpected message role: developer');
      return field ? refusal(400, `Unrecognized request argument supplied: ${field}`) : healthy(request);
    };
    expect((await cli.run('fussy', 'hi')).error).toMatch(/rejects the role “developer”.*pier doctor/);
    expect(await doctor('fussy')).toMatchObject([{ ok: false, fix: { label: 'Set supportsDeveloperRole to false' } }]);

    expect((await doctor('fussy', '--fix')).map(({ detail }) => detail)).toEqual([
      expect.stringContaining('role “developer”'),
      expect.stringContaining('field “store”'),
      expect.stringContaining('field “max_completion_tokens”'),
      expect.stringContaining('called a tool'),
    ]);
    expect((await cli.run('fussy', 'hi')).status).toBe('completed');
  });

  const only =
    (path: string): Script =>
    (request) =>
      request.url.split('?')[0] === path ? healthy(request) : refusal(404, 'Not found');

  test.each([
    ['path', '', '/v1/chat/completions', 'at another path', '/v1', 'openai-completions'],
    ['kind', '/v1', '/v1/messages', 'does not speak openai-completions', '', 'anthropic-messages'],
    ['responses', '/v1', '/v1/responses', 'does not speak openai-completions', '/v1', 'openai-responses'],
  ])('for a wrong %s', async (id, given, served, detail, base, api) => {
    const { cli, gateway } = pier;
    await cli.json(['gateway', 'add', id, '--url', gateway.origin + given, '--model', 'm1', '--key-stdin'], {
      input: 'its-key',
    });
    gateway.script = only(served);
    expect(await doctor('--model', `${id}/m1`, '--fix')).toMatchObject([
      { detail: expect.stringContaining(detail) },
      { status: 'ok' },
    ]);
    expect(await cli.json(['list', 'gateways'])).toContainEqual(
      expect.objectContaining({ id, baseUrl: gateway.origin + base, api }),
    );
  });
});

test('it runs in deny whatever the profile’s mode, away from the profile’s folder, and keeps no conversation', async () => {
  const { cli, gateway } = pier;
  const cwd = await cli.addProfile('free', gateway.url, {
    permissions: 'auto',
    files: { 'AGENTS.md': 'PRIVATE RULE' },
  });
  gateway.script = calling(write(join(cwd, 'written.txt')));
  await doctor('free');
  expect(gateway.requests[1].results[0]).toContain('Refused');
  expect(existsSync(join(cwd, 'written.txt'))).toBe(false);
  expect(JSON.stringify(gateway.requests[0].body)).not.toContain('PRIVATE RULE');
  expect((await cli.json(['list', 'conversations'])).filter(({ profile }) => profile === 'free')).toEqual([]);
  expect(await cli.processes('free')).toEqual([]);
});
