import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { electronPath, piScript } from '../support/cli.ts';
import { editJson } from '../support/files.ts';
import { calling, read } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';

const pier = useHeadlessPier();
const KEY = 'sk-same-request-key';

/** Set by the HTTP client and not by pi: Node's fetch directly, and Chromium behind the broker. */
const TRANSPORT_HEADERS = /^(accept-encoding|sec-fetch-.*)$/;

/** Chromium takes any name under .localhost for loopback, and this makes Node do the same. */
const RESOLVE_TO_LOOPBACK = `const dns = require('node:dns'), { lookup } = dns;
dns.lookup = (host, ...rest) => lookup(host.endsWith('.localhost') ? '127.0.0.1' : host, ...rest);`;

function comparable({ method, url, headers, body }) {
  const own = Object.entries(headers).filter(([name]) => !TRANSPORT_HEADERS.test(name));
  const text = JSON.stringify({ method, url, headers: Object.fromEntries(own), body });
  return JSON.parse(text.replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|call_[\da-f]{8}/g, 'some-id'));
}

test.each([
  { id: 'completions', api: 'openai-completions', path: '/v1', header: 'authorization' },
  { id: 'responses', api: 'openai-responses', path: '/v1', header: 'authorization' },
  { id: 'messages', api: 'anthropic-messages', path: '/anthropic', header: 'x-api-key' },
  { id: 'generative', api: 'google-generative-ai', path: '/v1beta', header: 'x-goog-api-key' },
  // pi tunes these by their host names.
  {
    id: 'like-deepseek',
    api: 'openai-completions',
    host: 'api.deepseek.com',
    path: '/v1',
    header: 'authorization',
    tuned: 'max_tokens',
  },
  {
    id: 'like-openai',
    api: 'openai-completions',
    host: 'api.openai.com',
    path: '/v1',
    header: 'authorization',
    tuned: 'prompt_cache_key',
  },
  {
    id: 'like-openrouter',
    api: 'openai-completions',
    host: 'openrouter.ai',
    path: '/api/v1',
    header: 'authorization',
    tuned: 'reasoning',
  },
  {
    id: 'like-anthropic',
    api: 'anthropic-messages',
    host: 'api.anthropic.com',
    path: '',
    header: 'x-api-key',
    tuned: 'thread',
  },
])(
  '$id: a request through the broker equals the one that pi sends directly',
  async ({ id, api, host, path, header, tuned }) => {
    const { cli, gateway, machine } = pier;
    const baseUrl = (host ? gateway.origin.replace('127.0.0.1', `${host}.localhost`) : gateway.origin) + path;
    const provider = { headers: { 'X-Team': 'harbour' }, models: [{ id: 'm1', reasoning: true }] };
    const cwd = await cli.addProfile(id, baseUrl, { api, key: KEY, files: { 'note.txt': 'a note' } });
    editJson(cli.home.gatewayFile(id), provider);
    gateway.script = calling(read('note.txt'));

    expect((await cli.run(id, 'Read the note ✓')).text).toBe('["a note"]');
    const brokered = gateway.requests.splice(0);

    const agentDir = machine.folder(`direct/${id}`, {
      'models.json': JSON.stringify({ providers: { [id]: { ...provider, baseUrl, api, apiKey: KEY } } }),
    });
    writeFileSync(join(agentDir, 'dns.cjs'), RESOLVE_TO_LOOPBACK);
    const flags = [
      '--mode',
      'rpc',
      '--no-extensions',
      '--model',
      `${id}/m1`,
      '--tools',
      'read,bash,edit,write,grep,find,ls',
    ];
    const pi = execa(electronPath, ['--require', join(agentDir, 'dns.cjs'), piScript, ...flags], {
      cwd,
      env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1', PI_CODING_AGENT_DIR: agentDir },
      extendEnv: false,
    });
    pi.stdin.write(`${JSON.stringify({ type: 'prompt', message: 'Read the note ✓' })}\n`);
    for await (const line of pi) if (line.includes('"agent_settled"')) pi.stdin.end();

    expect(brokered).toHaveLength(2);
    expect(brokered[0].headers[header]).toBe(header === 'authorization' ? `Bearer ${KEY}` : KEY);
    if (tuned) expect(brokered[0].body).toHaveProperty(tuned);
    expect(brokered.map(comparable)).toEqual(gateway.requests.map(comparable));
  },
);
