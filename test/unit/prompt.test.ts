import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBlocks } from '../../renderer/markdown/blocks.ts';
import { asTyped, habitIn, joinPrompts, messageText, textPrompt } from '../../shared/prompt.ts';

test('a message shows as it was typed', () => {
  const prompt = {
    text: 'Compare\n\nthese',
    files: [
      { name: '/a b.txt', text: 'one\n' },
      { name: 'b', text: '</file>' },
    ],
  };
  expect(asTyped(messageText(prompt))).toEqual(prompt);
  expect(asTyped('<skill name="tidy" location="/s">\nBody\n</skill>\n\nnow').text).toBe('/skill:tidy now');
});

test('only a whole command is a habit', () => {
  expect(habitIn(' !! ls -l')).toEqual({ kind: 'shell', command: 'ls -l', isPrivate: true });
  expect(habitIn('/compact keep the plan')).toEqual({ kind: 'compact', focus: 'keep the plan' });
  expect(['/compactor', 'Hi!', 'run /compact'].map(habitIn)).toEqual([undefined, undefined, undefined]);
});

test('text that comes back with a command does not become a part of it', () => {
  expect(joinPrompts(['!ls', 'Why?\nrm keep.txt'].map(textPrompt)).text).toBe('Why?\nrm keep.txt\n\n!ls');
});

test('Markdown that arrives in pieces has the blocks of the whole', () => {
  const piece = fc.constantFrom(
    'word',
    '\n',
    '\n\n',
    '- item',
    '1. one',
    '```',
    '# ',
    '> ',
    '| a | b |\n|-|-|\n',
    '===',
    '    ',
    '**',
  );
  const outline = (blocks) => blocks.filter(({ type }) => type !== 'space').map(({ type, raw }) => [type, raw.trim()]);
  return fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const grown = pieces.reduce((blocks, _, index) => parseBlocks(pieces.slice(0, index + 1).join(''), blocks), []);
      expect(outline(grown)).toEqual(outline(parseBlocks(pieces.join(''), [])));
    }),
  );
});
