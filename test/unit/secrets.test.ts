import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agentEnvironment } from '../../electron/launch/environment.ts';
import { redactBody } from '../../electron/secrets/redact.ts';
import {
  escapeLiteral,
  keychainAccount,
  keychainReference,
  parseStoredValue,
} from '../../electron/secrets/references.ts';
import { chunksOf, cutPoints } from '../support/chunks.ts';

describe('redaction', () => {
  const KEY = 'sk-a/b"c&d';
  const redacted = async (text: string, cuts: number[], isErrorBody: boolean) =>
    Buffer.concat(
      await Array.fromAsync(redactBody(ReadableStream.from(chunksOf(text, cuts)), [KEY], isErrorBody)),
    ).toString();

  test('finds the key in an error body, however it is spelled or chunked', async () => {
    const body = `é ${KEY}\n${JSON.stringify(KEY)} "sk-a\\/b\\"c&d" "sk-a/b\\"c\\u0026d" ${encodeURIComponent(KEY)}`;
    await fc.assert(
      fc.asyncProperty(cutPoints, async (cuts) => {
        expect(await redacted(body, cuts, true)).toBe(
          'é [redacted]\n"[redacted]" "[redacted]" "[redacted]" [redacted]',
        );
      }),
    );
  });

  test('in a successful stream changes error events and never the model’s words', async () => {
    const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
    const words = event({ delta: `日本語 "error": ${KEY}` });
    await fc.assert(
      fc.asyncProperty(cutPoints, async (cuts) => {
        expect(await redacted(words + event({ error: { message: KEY } }), cuts, false)).toBe(
          words + event({ error: { message: '[redacted]' } }),
        );
      }),
    );
  });
});

describe('stored values', () => {
  test('an escaped literal reads back as itself', () => {
    return fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('$', '!', '{', '}', 'a', 'Z', '1') }), (text) => {
        expect(parseStoredValue(escapeLiteral(text))).toEqual({ kind: 'literal', text });
      }),
    );
  });

  test('a reference carries its origin', () => {
    const account = keychainAccount('work', 'apiKey', 'https://example.com:8443');
    expect(parseStoredValue(keychainReference(account))).toEqual({
      kind: 'keychain',
      account,
      origin: 'https://example.com:8443',
    });
  });
});

describe('the agent’s environment', () => {
  const environmentOf = (login, rules = {}) =>
    agentEnvironment(login, { passed: [], keys: [], toolFolders: [], ...rules });

  test.each([
    ['OPENAI_API_KEY', 'x'],
    ['GH_TOKEN', 'x'],
    ['AWS_SECRET_ACCESS_KEY', 'x'],
    ['PGPASSWORD', 'x'],
    ['MYSQL_PWD', 'x'],
    ['npm_config__authToken', 'x'],
    ['OP_SESSION_work', 'x'],
    ['DATABASE_URL', 'postgres://me:hunter2@db/app'],
    ['LLM', 'sk-0123456789abcdef'],
    ['PI_CODING_AGENT_DIR', '/elsewhere'],
  ])('withholds %s', (name, value) => {
    expect(environmentOf({ [name]: value })).not.toHaveProperty(name);
  });

  test.each([
    ['SSH_AUTH_SOCK', '/run/agent'],
    ['HTTPS_PROXY', 'http://me:pw@proxy:3128'],
    ['NODE_EXTRA_CA_CERTS', '/ca.pem'],
    ['XAUTHORITY', '/x'],
    ['GIT_AUTHOR_NAME', 'A'],
    ['TOKENIZERS_PARALLELISM', 'false'],
    ['KEYMAP', 'us'],
  ])('passes %s', (name, value) => {
    expect(environmentOf({ [name]: value })).toHaveProperty(name, value);
  });

  test('leaves git’s numbered settings whole, or switches them off', () => {
    const git = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: 'A' };
    expect(environmentOf(git)).toMatchObject(git);
    const withSecret = environmentOf({ ...git, GIT_CONFIG_VALUE_0: 'Authorization: Basic bWU6aHVudGVyMg==' });
    expect([withSecret.GIT_CONFIG_COUNT, withSecret.GIT_CONFIG_VALUE_0]).toEqual(['0', undefined]);
  });

  test('keeps the broker away from any proxy', () => {
    expect(environmentOf({ no_proxy: 'corp.example' })).toMatchObject({
      NO_PROXY: 'corp.example,127.0.0.1',
      no_proxy: 'corp.example,127.0.0.1',
    });
    expect(environmentOf({ NO_PROXY: '*' }).no_proxy).toBe('*');
  });

  test('keeps a PATH in which a stand-in key happens to stand', () => {
    expect(environmentOf({ PATH: '/opt/ollama/bin' }, { keys: ['ollama'] }).PATH).toBe('/opt/ollama/bin');
  });
});
