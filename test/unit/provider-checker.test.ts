import { expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { ProviderChecker } from '../../electron/gateways/provider-checker.ts';
import { modelsSchemaFile } from '../../electron/installs/built-in.ts';
import { locateResources } from '../../electron/platform/resources.ts';

const checker = new ProviderChecker(modelsSchemaFile(locateResources(root).pi));
const check = (fields) =>
  checker.check(
    { baseUrl: 'https://example.com/v1', models: [], ...fields },
    { path: 'g.json', place: { section: 'gateways' } },
  );

test('a wrong field is named and left out, and all else stays', () => {
  const { provider, problems } = check({
    compat: { supportsStore: 'no', maxTokensField: 'max', supportsDeveloperRole: false },
    models: [
      { name: 'no id' },
      { id: 'a', contextWindow: 0, cost: { input: 1 }, reasoning: true },
      null,
      { id: 'b', input: ['text', 'smell'], mine: 1 },
    ],
  });
  expect(provider.compat).toEqual({ supportsDeveloperRole: false });
  expect(provider.models).toEqual([
    { id: 'a', reasoning: true },
    { id: 'b', input: ['text'], mine: 1 },
  ]);
  expect(problems.map(({ message }) => message)).toEqual([
    'g.json: “compat.supportsStore” must be of type boolean, so “compat.supportsStore” is ignored.',
    'g.json: “compat.maxTokensField” must be one of max_completion_tokens, max_tokens, so “compat.maxTokensField” is ignored.',
    'g.json: “models[0].id” is required, so “models[0]” is ignored.',
    'g.json: “models[1].cost.output” is required, so “models[1].cost” is ignored.',
    'g.json: “models[1].contextWindow” must be more than 0, so “models[1].contextWindow” is ignored.',
    'g.json: “models[2]” must be of type object, so “models[2]” is ignored.',
    'g.json: “models[3].input[1]” must be one of text, image, so “models[3].input[1]” is ignored.',
  ]);
});

test('a model with a wrong URL or API kind is left out, not sent to the gateway’s', () => {
  expect(
    check({
      models: [
        { id: 'a', baseUrl: 'nowhere' },
        { id: 'b', api: 'bedrock-converse-stream' },
      ],
    }).provider.models,
  ).toEqual([]);
});

test('a gateway with no usable URL is refused without quoting it', () => {
  expect(() => check({ baseUrl: 'https://example.com/?key=secret' })).toThrow(
    /^g.json: “baseUrl” must not hold a query(?!.*secret)/,
  );
});

test('a model that was checked before gets the same verdict, and a copy of its own', () => {
  const fields = {
    models: [
      { id: 'sound', input: ['text'] },
      { id: 'faulty', contextWindow: 0 },
    ],
  };
  const expected = structuredClone(check(fields));
  check(fields).provider.models[0].input.push('image');
  expect(check(fields)).toEqual(expected);
  expect(expected.problems).toHaveLength(1);
});
