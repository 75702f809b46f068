import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, download, labelOf } from '../../electron/imports/download.ts';
import { mergeGateway } from '../../electron/imports/gateway-merge.ts';
import { merge } from '../../electron/imports/merge.ts';
import { withKeyedModels } from '../../electron/imports/sites.ts';
import { whenAborted } from '../../electron/platform/async.ts';
import { ForeignRedirect, type SendUpstream } from '../../electron/secrets/upstream.ts';
import { seed } from '../support/seed.ts';

test('a merge keeps each field that the user changed, and takes each other from the bundle', async () => {
  const side = fc.dictionary(fc.constantFrom('a', 'b', 'c', '__proto__', 'constructor'), fc.nat(2));
  const property = fc.property(side, side, side, (base, ours, theirs) => {
    const merged = merge({ in: base }, { in: ours }, { in: theirs }, { yields: () => false }) as { in: object };
    const [old, own, offered, result] = [base, ours, theirs, merged.in].map(
      (fields) => new Map(Object.entries(fields)),
    );
    for (const key of [...old.keys(), ...own.keys(), ...offered.keys(), ...result.keys()])
      expect(result.get(key)).toBe((own.get(key) === old.get(key) ? offered : own).get(key));
  });
  await fc.assert(property, { seed, numRuns: 500 });
});

test('an update pairs neither side’s key with the other side’s URL', () => {
  const gateway = (host: string, apiKey: string) => ({ baseUrl: `https://${host}.invalid`, apiKey, models: [] });
  const update = (ours: object, theirs: Record<string, unknown>) => {
    const [base, offered] = [gateway('first', '$FIRST'), theirs].map(withKeyedModels);
    const names = { bundle: 'b', offeredId: 'g', id: 'g', path: 'g.json' };
    return JSON.parse(
      mergeGateway({ ...names, text: JSON.stringify(ours), base, theirs: offered, isChosen: () => false }).text,
    );
  };
  expect(update(gateway('first', 'written-by-hand'), gateway('second', '$FIRST'))).toEqual({
    baseUrl: 'https://second.invalid',
    models: [],
  });
  expect(update(gateway('mine', '$FIRST'), gateway('first', '$SECOND'))).toEqual(gateway('mine', '$FIRST'));
});

test('a download refuses plain http and a redirect down to it, and gives up when nothing comes', async () => {
  const job = { signal: new AbortController().signal, onProgress: () => {}, stallMs: 20 };
  const address = addressOf('https://me:secret@files.invalid/a.zip', undefined);
  expect(address).toMatchObject({
    url: { href: 'https://files.invalid/a.zip' },
    authorization: `Basic ${btoa('me:secret')}`,
  });
  expect(() => addressOf('http://files.invalid/a.zip', undefined)).toThrow('plain http');

  const redirect = (to: string) => () => Promise.reject(new ForeignRedirect(new URL(to)));
  await expect(download(redirect('http://127.0.0.1/a.zip'), address, job)).rejects.toThrow('not https');
  await expect(download(redirect('https://other.invalid/'), address, job)).rejects.toThrow('more than 10 times');
  const silent: SendUpstream = ({ signal }) => whenAborted(signal).then(() => Promise.reject(signal.reason));
  await expect(download(silent, address, job)).rejects.toThrow('sent nothing');
});

test('a URL’s label leaves out what could be its password', () => {
  const url = new URL('https://files.invalid/d/9fQ2xLm4Tz8Kp1Vw7Yb3/erebine-team-pi-config.zip?token=abc');
  expect(labelOf(url)).toBe('https://files.invalid/d/…/erebine-team-pi-config.zip');
});
