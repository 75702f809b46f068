import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { listFolder } from '../../electron/home/files.ts';
import { bash, holding } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { OLD_PIS, piPath } from '../support/pis.ts';

const pier = useHeadlessPier((machine) => {
  machine.folder('user', {
    '.agents/skills/knots/SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\nA bowline.',
  });
});

const TICKET = {
  type: 'object',
  properties: { title: { type: 'string' }, urgency: { type: 'integer' } },
  required: ['title', 'urgency'],
  additionalProperties: false,
};
const GOOD = { title: 'Printer on fire', urgency: 3 };
const submit = (input: object) => ({ calls: [{ tool: 'submit_result', input }] });

/** Gives the replies in order, and the last one ever after. */
function replying(...replies: object[]) {
  const { gateway } = pier;
  gateway.requests.length = 0;
  gateway.script = () => replies[gateway.requests.length - 1] ?? replies.at(-1);
}

function task(schema: object | string, words: string[], { profile = 'p', input = '' } = {}) {
  const file = join(pier.machine.root, 'schema.json');
  writeFileSync(file, typeof schema === 'string' ? schema : JSON.stringify(schema));
  return pier.cli.exec(['task', profile, '--schema', file, ...words], { input });
}

beforeAll(async () => {
  await pier.cli.addProfile('p', pier.gateway.url);
});

describe('a task', () => {
  test('has one constrained tool, low thinking, no skills, servers or session, and counts in Usage', async () => {
    const { cli, gateway } = pier;
    const file = cli.home.gatewayFile('p');
    const provider = JSON.parse(readFileSync(file, 'utf8'));
    const models = [{ id: 'm1', reasoning: true, compat: { supportsStrictMode: true, supportsReasoningEffort: true } }];
    writeFileSync(file, JSON.stringify({ ...provider, models }));
    const started = join(pier.machine.root, 'server-started');
    cli.editProfile('p', { thinking: 'high', mcp: { docs: { command: 'touch', args: [started] } } });
    await cli.trust('p');
    replying(submit(GOOD));

    const { stdout, exitCode } = await task(TICKET, ['-'], { input: '/reload the printer' });
    expect([exitCode, JSON.parse(stdout)]).toEqual([0, GOOD]);
    const [{ body, prompt }, ...more] = gateway.requests;
    expect(more).toEqual([]);
    expect(prompt.trim()).toBe('/reload the printer');
    expect(body.tools).toMatchObject([{ function: { name: 'submit_result', parameters: TICKET, strict: true } }]);
    expect(body.reasoning_effort).toBe('low');
    expect(JSON.stringify(body)).not.toContain('knots');
    expect(existsSync(started)).toBe(false);
    expect([await cli.json(['list', 'conversations']), await cli.processes('p')]).toEqual([[], []]);
    const ledger = () =>
      listFolder(cli.home.usage)
        .map((name) => readFileSync(join(cli.home.usage, name), 'utf8'))
        .join('');
    await expect.poll(ledger).toMatch(/^[^\n]*"profile":"p".*"model":"p\/m1".*\n$/);
  });

  test('tells the model what was wrong, also where pi would have bent it to fit', async () => {
    replying(submit({ title: null, urgency: 2.5 }), { text: JSON.stringify(GOOD) }, submit(GOOD));
    expect(JSON.parse((await task(TICKET, ['go'])).stdout)).toEqual(GOOD);
    expect(pier.gateway.requests[1].results[0]).toMatch(/\/title must be string\n\/urgency must be integer/);
    expect(pier.gateway.requests).toHaveLength(3);
  });

  test.each([
    ['only writes', { text: JSON.stringify(GOOD) }, 'would not call the submit_result tool in 3 tries', 3],
    ['keeps calling wrongly', submit({ title: 'x' }), 'no result that fits the schema in 3 tries', 3],
    ['calls another tool', { calls: [bash('true')] }, 'bash not found', 3],
    ['is refused', { error: { status: 401 } }, 'key', 1],
  ])('fails clearly if the model %s', async (_what, reply, message, requests) => {
    replying(reply);
    const { stdout, stderr, exitCode } = await task(TICKET, ['go']);
    expect([exitCode, stdout, stderr]).toEqual([1, '', expect.stringContaining(message)]);
    expect(pier.gateway.requests).toHaveLength(requests);
  });

  test('refuses a bad schema before any request, and stops at its time limit', async () => {
    const { script, release } = holding();
    pier.gateway.script = script;
    for (const [schema, fault] of [
      ['{', 'is not JSON'],
      ['[]', 'must be a JSON object'],
      [{ type: 'text' }, '/type must be equal to one of the allowed values: "array"'],
    ]) {
      expect(await task(schema, ['go'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(fault) });
    }
    expect(pier.gateway.requests).toEqual([]);
    expect((await task(TICKET, ['--timeout', '1', 'go'])).stderr).toContain('time limit of 1 s');
    await expect.poll(() => pier.cli.processes('p')).toEqual([]);
    release();
  });

  test('runs a saved action of a guarded, sandboxed profile, with a list for its result', async () => {
    const { cli, gateway } = pier;
    await cli.json(['profile', 'add', 'g', '--model', 'p/m1', '--guarded']);
    const schema = JSON.stringify({
      type: 'array',
      items: { $ref: '#/$defs/tag' },
      $defs: { tag: { type: 'string' } },
    });
    cli.editProfile('g', {
      actions: [{ name: 'Tags', prompt: 'Tag this.', schema }],
      ...(process.platform === 'linux' && { sandbox: {} }),
    });
    replying(submit({ value: ['fire'] }));
    expect(await cli.json(['task', 'g', '--action', 'Tags', '!ls'])).toEqual(['fire']);
    expect(gateway.requests[0].prompt).toBe('Tag this.\n\n<input>\n!ls\n</input>');
    expect(gateway.requests[0].body.tools).toHaveLength(1);
  });

  test.each(OLD_PIS)('works on pi %s, and stops there too', async (version) => {
    await pier.cli.json(['profile', 'add', version, '--model', 'p/m1', '--pi', piPath(version)]);
    replying(submit({ ...GOOD, urgency: 2.5 }), submit(GOOD));
    expect(JSON.parse((await task(TICKET, ['go'], { profile: version })).stdout)).toEqual(GOOD);
    expect(pier.gateway.requests.map(({ body }) => body.tools.length)).toEqual([1, 1]);
    replying(submit({}));
    expect((await task(TICKET, ['go'], { profile: version })).exitCode).toBe(1);
    expect(pier.gateway.requests).toHaveLength(3);
  });
});

describe('a named conversation', () => {
  const say = (name: string, prompt: string, profile = 'p', ...flags: string[]) =>
    pier.cli.run(profile, prompt, '--conversation', name, ...flags);
  const lastSent = () => JSON.stringify(pier.gateway.requests.at(-1).body.messages);

  test('is one for each name, under two calls at once, after a restart and after a rename', async () => {
    const { cli } = pier;
    await cli.json(['profile', 'add', 'desk', '--model', 'p/m1', '--cwd', pier.machine.folder('desk')]);
    const [one, two, other] = await Promise.all([
      say('Zoë <zoe@example.com>', 'first', 'desk'),
      say('Zoë <zoe@example.com>', 'second', 'desk'),
      say('../tg:-1001', 'apart', 'desk'),
    ]);
    expect([one.status, two.status, other.status]).toEqual(Array(3).fill('completed'));
    expect(two.conversation).toBe(one.conversation);
    expect(other.conversation).not.toBe(one.conversation);

    await cli.exec(['quit']);
    renameSync(cli.home.profileFolder('desk'), cli.home.profileFolder('counter'));
    expect((await say('Zoë <zoe@example.com>', 'third', 'counter')).conversation).toBe(one.conversation);
    expect(lastSent()).toMatch(/^(?=.*first)(?=.*second)(?!.*apart)/);
    expect((await say(one.conversation, 'by its id', 'counter')).conversation).toBe(one.conversation);
    for (const slip of [one.conversation.slice(0, 8), one.conversation.slice(1), `${one.conversation.slice(0, -1)}x`])
      expect((await say(slip, 'lost', 'counter')).errorCode).toBe('not_found');
  });

  test('gives way to a fresh one with a note at its limit or in another folder, and with none if it is gone', async () => {
    const { cli, gateway, machine } = pier;
    cli.editProfile('p', { rotation: { turns: 2 } });
    const first = await say('ann', 'my order is 4711');
    expect((await say('ann', 'thanks')).conversation).toBe(first.conversation);

    const second = await say('ann', 'where is it?');
    expect(second.conversation).not.toBe(first.conversation);
    expect(gateway.requests.at(-1).body.messages).toHaveLength(2);
    expect(gateway.requests.at(-1).prompt).toMatch(/^where is it\?.*limit of 2 turns.*User: "my order is 4711"/s);

    const elsewhere = ['--cwd', machine.folder('elsewhere')];
    const third = await say('ann', 'moved', 'p', ...elsewhere);
    expect(gateway.requests.at(-1).prompt).toMatch(/folder is no longer.*User: "where is it\?"\n/s);
    expect(third.conversation).not.toBe(second.conversation);

    rmSync(cli.home.sessionFile('p', third.conversation));
    const { stderr, stdout } = await cli.exec(['run', '--profile', 'p', '--conversation', 'ann', ...elsewhere, 'anew']);
    expect([stdout, stderr]).toEqual(['You said: anew', expect.stringContaining('no longer stored')]);
    expect(lastSent()).not.toContain('moved');
  });
});
