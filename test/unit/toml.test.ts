import { parse } from '@decimalturn/toml-patch';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchToml } from '../../electron/profiles/toml.ts';
import '../support/seed.ts';

const TEXT = `# Work profile
cwd = "/x"
# model = "a/old"
args = [
  "--no-skills",
]

# Variables
[env]
# The first
A = "1"

# Ask Sam for access
[mcp.docs]
url = "https://docs.example.com"

# Its team
[mcp.docs.headers]
X-Team = "north"
# The end
`;

const commentsIn = (text: string) => text.match(/^#.*/gm);

test('a removal takes only its own lines', () => {
  const text = 'format = 1\n\n[env]\nA = "1" # One\n\n# Ask Sam\n[mcp.docs]\nurl = "u"\n';
  expect(patchToml(text, { ...parse(text), env: undefined })).toBe('format = 1\n\n# Ask Sam\n[mcp.docs]\nurl = "u"\n');
  expect(patchToml(text, { format: 1 })).toBe('format = 1\n\n# Ask Sam\n');
});

test('any save gives its document and keeps every comment line', () => {
  const some = (model: Record<string, fc.Arbitrary<unknown>>) => fc.record(model, { requiredKeys: [] });
  const word = fc.constantFrom('1', '/x', 'north');
  const server = some({ url: word, headers: some({ 'X-Team': word, Other: word }) });
  const documents = some({
    cwd: word,
    model: word,
    args: fc.array(word, { maxLength: 2 }),
    env: some({ A: word, B: word }),
    mcp: some({ docs: server, other: server }),
  });
  return fc.assert(
    fc.property(documents, fc.constantFrom('\n', '\r\n'), (document, lineEnd) => {
      const saved = patchToml(TEXT.replaceAll('\n', lineEnd), document);
      expect(parse(saved)).toEqual(document);
      expect(commentsIn(saved)).toEqual(commentsIn(TEXT));
    }),
  );
});

test('a new table gets a section, and new text keeps its lines', () => {
  const text = 'kept = "a\\nb"\n';
  const document = { ...parse(text), mcp: { docs: { note: 'Say "one"\ntwo' } } };
  expect(patchToml(text, document)).toBe(`${text}\n[mcp.docs]\nnote = '''\nSay "one"\ntwo'''\n`);
});

test('any text survives one save after another, however its table was written', () => {
  const pieces = fc.constantFrom('a', '\n', '\r', '\t', "'", "'''", '"', '\\', '$&', '\u0007', 'x = "\\n"');
  const words = fc.array(pieces, { maxLength: 5 }).map((chosen) => chosen.join(''));
  const tables = fc.dictionary(fc.constantFrom('docs', 'other'), fc.record({ note: words }), { minKeys: 1 });
  const starts = fc.constantFrom('', '[mcp]\n', 'mcp = { docs = { note = "" } }\n', 'mcp.docs.note = ""\n');
  return fc.assert(
    fc.property(starts, fc.array(fc.record({ prompt: words, mcp: tables }), { maxLength: 3 }), (start, documents) => {
      let text = start;
      for (const document of documents) {
        text = patchToml(text, document);
        expect(parse(text)).toEqual(document);
      }
    }),
  );
});
