import { expect, test } from 'vitest';
import { splitWords } from '../../renderer/profiles/command-words.ts';
import { joinWords } from '../../shared/shell-words.ts';

test.each([
  [String.raw`--name C:\Users\me`, ['--name', String.raw`C:\Users\me`]],
  [String.raw`\\server\share \d+\.js`, [String.raw`\\server\share`, String.raw`\d+\.js`]],
  [String.raw`"\\server\it's mine" 'C:\a b'`, [String.raw`\\server\it's mine`, String.raw`C:\a b`]],
  ['--in C:\\dir\\', ['--in', 'C:\\dir\\']],
  ['"C:\\my dir\\"', ['C:\\my dir\\']],
  [String.raw`my\ file it\'s "say \"hi\""`, ['my file', "it's", 'say "hi"']],
])('%s keeps its backslashes, and reads the same once saved', (line, words) => {
  expect(splitWords(line, 'args')).toEqual(words);
  expect(splitWords(joinWords(words), 'args')).toEqual(words);
});
