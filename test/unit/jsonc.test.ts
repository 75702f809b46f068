import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editDocument, editList, parseDocument } from '../../electron/home/jsonc.ts';

test('a comment after an entry stays when the next entry goes', () => {
  const text = '{"list": [\n  {"id": "a"}, // about a\n  {"id": "b"}, // about b\n  {"id": "c"} // about c\n]}';
  expect(editList(text, 'list', ({ id }) => id !== 'b', [])).toBe(text.replace('  {"id": "b"}, // about b\n', ''));
  expect(editList(text, 'list', () => true, [{ id: 'd' }])).toContain('{"id": "c"}, // about c\n    {"id":"d"}');
});

test('editing a list keeps the other entries and their comments, however the file is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n', ' /* a, b] */ ', ' // a, b]\n');
  const entry = fc.record({ keep: fc.boolean(), before: gap, after: gap });
  return fc.assert(
    fc.property(fc.array(entry), fc.boolean(), gap, fc.nat(2), (entries, hasTrailingComma, last, addedCount) => {
      const written = entries.map(
        ({ keep, before, after }, n) => `${before}/* on ${n} */{"n": ${n}, "keep": ${keep}}${after}`,
      );
      const text = `{"a": 1, "list": [${written.join(',')}${hasTrailingComma && entries.length ? ',' : ''}${last}], "z": 2}`;
      const added = Array(addedCount).fill({ fresh: true });
      const kept = entries.flatMap(({ keep }, n) => (keep ? [{ n, keep }] : []));

      const edited = editList(text, 'list', ({ keep }) => keep, added);
      expect(parseDocument('f', edited)).toEqual({ a: 1, list: [...kept, ...added], z: 2 });
      for (const { n } of kept) expect(edited).toContain(`/* on ${n} */`);
    }),
  );
});

test('removing a field keeps every comment, however the file is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n', ' /* note, */ ', ' // note,\n');
  const field = fc.record({ keep: fc.boolean(), before: gap, after: gap });
  return fc.assert(
    fc.property(fc.array(field, { minLength: 1 }), fc.boolean(), (fields, hasTrailingComma) => {
      const written = fields.map(({ before, after }, n) => `${before}"f${n}": ${n}${after}`);
      const text = `{${written.join(',')}${hasTrailingComma ? ',' : ''}}`;
      const edited = editDocument(
        text,
        fields.flatMap(({ keep }, n) => (keep ? [] : [[[`f${n}`], undefined]])),
      );
      expect(parseDocument('f', edited)).toEqual(
        Object.fromEntries(fields.flatMap(({ keep }, n) => (keep ? [[`f${n}`, n]] : []))),
      );
      expect(edited.split('note').length).toBe(text.split('note').length);
    }),
  );
});

test('an emptied object goes, a missing field is left missing, and a wrong value makes way', () => {
  const changes = [
    [['a', 'b'], undefined],
    [['none', 'b'], undefined],
    [['c', 'd'], 1],
  ];
  expect(parseDocument('f', editDocument('{"a": {"b": 1}, "c": "text"}', changes))).toEqual({ c: { d: 1 } });
});
