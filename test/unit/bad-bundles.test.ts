import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Bundle } from '../../electron/imports/bundle.ts';
import { nameSchema } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import { profileDraftSchema } from '../../shared/profile.ts';
import { bytesOf, erebineFiles, erebineZip, type Files, read, zipOf } from '../support/bundles.ts';
import '../support/seed.ts';

const KEY = 'made_up_key_0123456789';
const DIRECTORY_ENTRY = Buffer.from('PK\x01\x02');

const readContent = (content: Files[string]) => read({ bytes: bytesOf(content) });
const skills = (...names: string[]) => zipOf(Object.fromEntries(names.map((name) => [`skills/${name}`, 'x'])));
const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));

/** No library writes such a name, so it takes the place of one as long. */
async function zipNamed(name: string) {
  const bytes = Buffer.from(name);
  const standIn = 'q'.repeat(bytes.length);
  const zip = await zipOf({ 'settings.json': {}, [standIn]: 'x' });
  for (const at of [zip.indexOf(standIn), zip.lastIndexOf(standIn)]) bytes.copy(zip, at);
  return zip;
}

/** Changes the directory's first entry. */
async function tampered(files: Files, change: (entry: Buffer) => void) {
  const zip = await zipOf(files);
  change(zip.subarray(zip.indexOf(DIRECTORY_ENTRY)));
  return zip;
}

/** A refusal must be one that was meant, and a bundle one that can be stored. */
async function readOrRefuse(bytes: Buffer): Promise<Bundle | undefined> {
  const bundle = await read({ bytes }).catch((error) => {
    if (!(error instanceof PierError)) throw error;
    expect(error.message).not.toContain(KEY);
    return undefined;
  });
  if (!bundle) return undefined;
  profileDraftSchema.parse({ name: bundle.name, ...bundle.profile });
  for (const id of Object.keys(bundle.gateways)) expect(nameSchema.parse(id)).toBe(id);
  for (const { path } of bundle.files) expect(path).not.toMatch(/(^|\/)\.{0,2}(\/|$)|\\/);
  expect(bundle.notes.join()).not.toContain(KEY);
  return bundle;
}

describe('bad input', () => {
  const settings = { 'settings.json': {} };
  const zeros = { 'skills/zeros': Buffer.alloc(1 << 20) };
  const gateway = (fields: object) => ({ acme: { baseUrl: 'https://a.invalid', ...fields } });

  it.each<[string, () => Files[string] | Promise<Buffer>, RegExp]>([
    ...['../x', 'a/../../x', '/etc/x', 'C:/x', 'a\\..\\..\\x', 'a/.. /x'].map(
      (name): [string, () => Promise<Buffer>, RegExp] => [name, () => zipNamed(name), /leads outside/],
    ),
    ['an escape sequence', () => zipNamed('a\x1b[2Jb'), /control character/],
    ['a link', () => zipOf({ ...settings, link: '/etc/passwd' }, { link: 0o120777 }), /“link” is a symbolic link/],
    ['a name twice', () => zipNamed('settings.json'), /twice/],
    ['a file as a folder', () => skills('a', 'a/b'), /twice/],
    ['names alike but for case', () => skills('A/x', 'a/y'), /same name/],
    ['names alike but for Unicode form', () => skills('\u00e9', 'e\u0301'), /same name/],
    ['deep folders', () => skills(`${'a/'.repeat(16)}x`), /more than 16 levels/],
    ['encryption', () => tampered(settings, (entry) => entry.writeUInt16LE(1, 8)), /encrypted/],
    ['a bomb', () => tampered(zeros, (entry) => entry.writeUInt32LE(2 ** 31, 24)), /larger than 20 MB/],
    ['a bomb that lies', () => tampered(zeros, (entry) => entry.writeUInt32LE(10, 24)), /damaged/],
    ['a wrong checksum', () => tampered(settings, (entry) => entry.writeUInt32LE(1, 16)), /damaged/],
    [
      'many files',
      () => tampered(settings, (entry) => entry.writeUInt16LE(5001, entry.length - 12)),
      /more than 5,000 files/,
    ],
    ['a large archive', () => Buffer.alloc(51 << 20), /larger than 50 MB/],
    ['a large document', () => Buffer.alloc(6 << 20, ' '), /larger than 5 MB/],
    ['a sign-in page', () => '\n<!DOCTYPE html><title>Sign in</title>', /web page/],
    ['nothing', () => ' \n', /is empty/],
    ['a newer descriptor', () => zipOf({ 'erebine.json': { schemaVersion: 2 } }), /schemaVersion 2.*Update Pier/],
    ['auth.json', () => ({ acme: { type: 'api_key', key: KEY } }), /never imported/],
    ['deep JSON', () => `{"a":${'['.repeat(33)}${']'.repeat(33)}}`, /more than 32 levels/],
    ['endless JSON', () => `{"a":${'['.repeat(100_000)}`, /more than 32 levels/],
    ['many models', () => gateway({ models: many(5001, (id) => ({ id: `${id}` })) }), /more than 5,000 models/],
    ['many faults', () => gateway({ models: many(1001, () => ({})) }), /more than 1,000 faults/],
    ['only bad entries', () => gateway({ api: 'smoke' }), /nothing that Pier can use.*“api” must be one of/],
  ])('is refused: %s', async (_name, make, message) => {
    await expect(readContent(await make())).rejects.toThrow(message);
  });

  it('gains nothing through `__proto__`', async () => {
    for (const comment of ['', '// lenient\n']) {
      const text = `${comment}{"mcpServers":{"__proto__":{"command":"a"},"constructor":{"url":"https://a.invalid","__proto__":{"disabled":true}}}}`;
      expect((await readContent(text)).profile.mcp).toMatchObject([{ name: 'constructor', enabled: true }]);
    }
  });
});

describe('any archive', () => {
  it('that is cut short is refused, and one that is damaged is refused or gives no changed file', async () => {
    const zip = await erebineZip({ key: KEY });
    const originals = Object.values(erebineFiles({ key: KEY })).map(bytesOf);
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 4, max: zip.length - 1 }),
        fc.integer({ min: 1, max: 255 }),
        async (at, bits) => {
          await expect(read({ bytes: zip.subarray(0, at) })).rejects.toThrow(/cut short/);
          const damaged = Buffer.from(zip);
          damaged[at] ^= bits;
          for (const { bytes } of (await readOrRefuse(damaged))?.original ?? [])
            expect(originals).toContainEqual(bytes);
        },
      ),
    );
  });

  it('gives only paths that stay inside', async () => {
    const name = fc.string({ unit: fc.constantFrom('/', '\\', '.', '..', ' ', 'a', 'é', ':'), maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(name, async (tail) => void (await readOrRefuse(await zipNamed(`skills/${tail}`)))),
    );
  });

  it('gives back its resources byte for byte', async () => {
    const files = fc.dictionary(fc.stringMatching(/^skills\/[a-cé]{1,2}\/[a-c]{1,3}\.md$/), fc.uint8Array(), {
      minKeys: 1,
    });
    await fc.assert(
      fc.asyncProperty(files, async (contents) => {
        const expected = Object.fromEntries(
          Object.entries(contents).map(([path, bytes]) => [path, Buffer.from(bytes)]),
        );
        const bundle = await readContent(await zipOf(expected));
        expect(Object.fromEntries(bundle.files.map(({ path, bytes }) => [path, bytes]))).toEqual(expected);
      }),
      { numRuns: 40 },
    );
  });
});

describe('any JSON', () => {
  const countValues = (value: unknown): number =>
    value && typeof value === 'object' ? Object.values(value).reduce((sum, inner) => sum + countValues(inner), 1) : 1;
  const providers = {
    acme: {
      baseUrl: 'https://a.invalid',
      apiKey: KEY,
      headers: { 'X-Key': KEY },
      models: [{ id: 'a', compat: {} }],
      modelOverrides: { a: {} },
    },
  };
  const documents = [
    erebineFiles({ key: KEY })['erebine.json'],
    { ...erebineFiles()['settings.json'], defaultTools: ['read'], packages: [{ source: 'npm:a' }], skills: ['a'] },
    { providers },
    {
      mcpServers: {
        a: { url: 'https://a.invalid', headers: { Authorization: KEY }, timeout: 5 },
        b: { command: 'b', args: ['c'], env: { TOKEN: KEY } },
      },
    },
    {
      name: 'a',
      adapterType: 'pi_local',
      adapterConfig: {
        model: 'acme/a',
        cwd: '/a',
        command: 'b',
        extraArgs: ['--x'],
        instructionsFilePath: 'a.md',
        timeoutSec: 1,
        env: { TOKEN: KEY, PAPERCLIP_PI_PROVIDERS: { value: providers } },
      },
      runtimeConfig: { heartbeat: { intervalSec: 1 } },
    },
  ];

  it('reads the same however it was saved', async () => {
    const encodings = [
      (text: string) => Buffer.from(text),
      (text: string) => Buffer.from(`\ufeff${text}`),
      (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    ];
    const lineEnd = fc.constantFrom('\n', '\r\n', ' // a "remark"\r\n', ' /* } */\n');
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...documents),
        lineEnd,
        fc.boolean(),
        fc.constantFrom(...encodings),
        async (document, end, hasCommas, encode) => {
          const text = JSON.stringify(document, null, 2).replace(/\n(?= *[}\]])/g, hasCommas ? ',\n' : '\n');
          const saved = await readContent(encode(text.replaceAll('\n', end)));
          expect({ ...saved, original: [] }).toEqual({ ...(await readContent(document)), original: [] });
        },
      ),
      { numRuns: 80 },
    );
  });

  it('with any value in any place is read or refused, and no key is quoted', async () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(null, '', [], {}, [null], '\0', { toString: 1, valueOf: 1 }, { constructor: 1 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...documents), fc.nat(), value, async (document, choice, odd) => {
        let left = choice % countValues(document);
        await readOrRefuse(Buffer.from(JSON.stringify(document, (_key, inner) => (left-- === 0 ? odd : inner))));
      }),
      { numRuns: 1000 },
    );
  });
});
