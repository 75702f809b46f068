import { expect, test } from 'vitest';
import { MAX_ROWS, search } from '../../renderer/ui/search.ts';

test('an exact name beats a prefix, which beats a part of a name or of a description', () => {
  const options = [
    { label: 'other', detail: 'gpt-4o' },
    { label: 'my-gpt-4o' },
    { label: 'gpt-4o-mini' },
    { label: 'GPT-4o' },
    { label: 'no' },
  ];
  expect(search(options, 'gpt-4o ').map(({ label }) => label)).toEqual(['GPT-4o', 'gpt-4o-mini', 'my-gpt-4o', 'other']);
});

test('the current choice is listed however long the list', () => {
  const options = Array.from({ length: 500 }, (_, n) => ({ label: `m${n}`, isCurrent: n === 400 }));
  expect(search(options, '').slice(0, MAX_ROWS)).toContain(options[400]);
});
