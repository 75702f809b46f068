import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { reachedLimit } from '../../electron/subjects/rotation.ts';
import { ResultCheck } from '../../electron/tasks/result-check.ts';

const draft = (name: string) => ({ $schema: `http://json-schema.org/${name}/schema#` });

test.each([
  [{ ...draft('draft-04'), id: 'x', type: 'number', minimum: 1, exclusiveMinimum: true }, 2, 1],
  [{ ...draft('draft-07'), type: 'array', items: [{ type: 'string' }] }, ['a', 1], [1]],
  [{ type: 'array', items: [{ type: 'string' }] }, ['a', 1], [1]],
  [{ ...draft('draft/2019-09'), type: 'array', contains: { const: 1 }, minContains: 2 }, [1, 1], [1]],
  [{ type: 'array', prefixItems: [{ type: 'string' }] }, ['a', 1], [1]],
  [{ type: 'string', format: 'date' }, '2028-02-29', '2027-02-29'],
  [{ type: 'string', nullable: true }, null, 1],
  [{ enum: [{ id: 1 }] }, { id: 1 }, {}],
  [{ dependentRequired: { id: ['name'] } }, { id: 1, name: 'a' }, { id: 1 }],
  [{ anyOf: [{ properties: { id: { const: false } } }] }, { id: false }, { id: true }],
])('%j takes %j and refuses %j', (schema, good, bad) => {
  const check = new ResultCheck(schema);
  expect(check.judge({ value: good })).toEqual({ value: good });
  expect(check.judge({ value: bad })).toHaveProperty('faults');
});

test('a wrapped schema’s references still lead where they did', () => {
  const tree = {
    type: 'array',
    items: { anyOf: [{ $ref: '#' }, { $ref: '#/$defs/leaf' }] },
    $defs: { leaf: { const: 1 } },
  };
  const fits = new Ajv2020().compile(JSON.parse(JSON.stringify(new ResultCheck(tree).parameters)));
  expect([[1, [1, []]], [[2]], [{ value: [] }]].map((value) => fits({ value }))).toEqual([true, false, false]);
});

test('a null stands for a field left out, but only where the field may be left out and may not be null', () => {
  const properties = { name: { type: 'string' }, note: { type: 'string' }, due: { type: ['string', 'null'] } };
  const check = new ResultCheck({ type: 'object', properties, required: ['name'] });
  expect(check.judge({ name: 'a', note: null, due: null })).toEqual({ value: { name: 'a', due: null } });
  expect(check.judge({ name: null })).toEqual({ faults: '/name must be string' });
});

test('a conversation rotates at any one limit, and a limit of 0 is off', () => {
  const wear = { startedAt: 1000, turns: 5, tokens: 2000 };
  const hourLater = 1000 + 3_600_000;
  expect(reachedLimit(wear, { turns: 6, tokens: 2001, hours: 1 }, hourLater - 1)).toBeUndefined();
  expect(reachedLimit(wear, { turns: 0, tokens: 0, hours: 0 }, hourLater)).toBeUndefined();
  expect([{ turns: 5 }, { tokens: 2000 }, { hours: 1 }].map((limits) => reachedLimit(wear, limits, hourLater))).toEqual(
    ['5 turns', '2,000 tokens', '1 hour'],
  );
});
