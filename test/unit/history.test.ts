import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { describeTree, moveLeaf } from '../../electron/history/branches.ts';
import { copySession } from '../../electron/history/copy.ts';
import { toLines } from '../../electron/history/entries.ts';
import { Database } from '../../electron/history/search/database.ts';
import { fold, wordsOf } from '../../electron/history/search/fold.ts';
import { firstReading } from '../../electron/history/search/reading.ts';
import { snippetOf } from '../../electron/history/search/snippet.ts';
import { activeBranch, readTree } from '../../electron/history/session-tree.ts';
import { splitAtMarks } from '../../shared/history.ts';
import { filesHolding } from '../support/files.ts';
import { Machine } from '../support/machine.ts';
import '../support/seed.ts';
import { Session } from '../support/sessions.ts';

const machine = new Machine();
afterAll(() => machine.stop());
const [from, to] = ['from', 'to'].map((name) => join(machine.root, `${name}.jsonl`));
const branchOf = (path: string) =>
  activeBranch(readTree(path)).map(({ entry, message }) => (message ? message.text || 'calls' : entry.type));

test('a session that an editor saved with a byte order mark is still listed, and has its tree', () => {
  const header = { type: 'session', version: 3, id: 's', cwd: '/work' };
  const prompt = { type: 'message', id: 'a', parentId: null, message: { role: 'user', content: 'hello' } };
  writeFileSync(from, `\uFEFF${toLines([header, prompt])}`);
  expect(firstReading(from)).toMatchObject({ cwd: '/work', prompt: 'hello' });
  expect(branchOf(from)).toEqual(['hello']);
});

test('a snippet marks the word, wherever it stands and however the text before it folds', () => {
  const text = (characters: string, length: object) => fc.string({ unit: fc.constantFrom(...characters), ...length });
  const around = text('aB ßİΣéﬃ猫が한😀\u0301\n', { maxLength: 700, size: 'max' });
  return fc.assert(
    fc.property(around, text('xÑЖ犬𠮷', { minLength: 1, maxLength: 8 }), around, (before, word, after) => {
      const pieces = splitAtMarks(snippetOf(before + word + after, wordsOf(word.toLowerCase())));
      expect(pieces.filter((_, index) => index % 2).map(fold)).toEqual([fold(word)]);
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    }),
  );
});

test('a fork finds its message by role and time, keeps a call’s result, and bridges a lost line', async () => {
  new Session('/work').turn('one', 'lost').prompt('two').tool('ls', {}, 'files').reply('done').write(from);
  writeFileSync(from, readFileSync(from, 'utf8').replace('"lost"', '"lo'));
  const times = activeBranch(readTree(from)).map(({ message }) => message?.at as number);

  expect(await copySession({ from, to, upTo: { from: 'assistant', at: times[3] } })).toBeUndefined();
  expect(branchOf(to)).toEqual(['model_change', 'one', 'two', 'calls', 'files']);
  const [, ...entries] = readFileSync(to, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries.map(({ parentId }) => parentId)).toEqual([null, ...entries.slice(0, -1).map(({ id }) => id)]);

  expect(await copySession({ from, to, upTo: { from: 'user', at: times[2] } })).toMatchObject({ text: 'two' });
  expect(branchOf(to)).toEqual(['model_change', 'one']);
  await expect(copySession({ from, to, upTo: { from: 'user', at: times[3] } })).rejects.toThrow('not in the');
});

test('a session in pi’s first format, which has no ids, is copied whole', async () => {
  const said = (role: string, content: string) => ({ type: 'message', message: { role, content } });
  writeFileSync(from, toLines([{ type: 'session', cwd: '/work' }, said('user', 'old'), said('assistant', 'older')]));
  await copySession({ from, to });
  expect(branchOf(to)).toEqual(['old', 'older']);
});

test('going back to a branch keeps the summary that ended it, in a tree of any depth', () => {
  const session = new Session('/work');
  for (let turn = 0; turn < 10_000; turn++) session.turn('ask', 'answer');
  const split = session.leaf;
  session.turn('left', 'left done').entry('compaction', { summary: 'all of it' }).leaf = split;
  session.turn('right', 'right done').write(from);

  moveLeaf(from, describeTree(from).find(({ text }) => text === 'left done').entry);
  expect(branchOf(from).slice(-4)).toEqual(['left', 'left done', 'compaction', 'custom']);
  expect(describeTree(from).slice(-3)).toMatchObject([
    { text: 'left done', depth: 1, isActive: true },
    { text: 'right', depth: 1, startsBranch: true, isActive: false },
    { text: 'right done', isActive: false },
  ]);
});

test.for([0, 10, 2000])('removed text leaves no trigram in the file, beside %i passages that stay', (count) => {
  const folder = machine.folder(`index-${count}`);
  const database = new Database(folder);
  const save = (path: string, texts: string[]) =>
    database.transaction(() =>
      database.save(
        path,
        { offset: 0, seal: '' },
        texts.map((text) => ({ text, isFromTool: false })),
      ),
    );
  save('going', ['𐌰𐌱𐌲']);
  save('staying', Array(count).fill('ordinary words'));
  expect(filesHolding(folder, '𐌱𐌲')).toHaveLength(1);
  database.transaction(() => database.remove(['going']));
  expect(filesHolding(folder, '𐌱𐌲')).toEqual([]);
  expect(database.finder('ordinary').passageIn('staying')).toBe(count ? 'ordinary words' : undefined);
  database.close();
});
