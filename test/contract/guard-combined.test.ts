// A guard together with the rest of Pier.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { bash, calling, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';

const pier = useHeadlessPier((machine) => {
  machine.folder('user', { 'private.md': 'PRIVATE', '.aws/credentials': 'PRIVATE' });
});
const refused = expect.stringMatching(/^Refused/);

beforeAll(async () => {
  for (const id of ['own', 'other', 'reserve'])
    await pier.cli.json(['gateway', 'add', id, '--url', pier.gateway.url, '--model', 'm1']);
});

async function addGuarded(name: string, fields: object = {}) {
  await pier.cli.json(['profile', 'add', name, '--guarded', '--model', 'own/m1']);
  pier.cli.editProfile(name, fields);
}

test('its roots are those that Verify showed, wherever it is run', async () => {
  const { cli, gateway, machine } = pier;
  await addGuarded('rooted');
  const scratch = machine.folder('pier/scratch/rooted', { 'note.md': 'a note' });
  gateway.script = calling(read('~/private.md'), read('note.md'), read(join(scratch, 'note.md')));
  const run = (...flags: string[]) => cli.exec(['run', '--profile', 'rooted', ...flags, 'go'], { cwd: machine.home });

  expect(JSON.parse((await run()).stdout)).toEqual([refused, 'a note', 'a note']);
  const elsewhere = await run('--cwd', machine.home);
  expect(JSON.parse(elsewhere.stdout)).toEqual([refused, refused, 'a note']);
  expect(elsewhere.stderr).toContain(`reaches only its skills and ${scratch}`);
  expect((await cli.exec(['probe', 'rooted'])).stdout).toContain(`reaches only its skills and ${scratch}.`);

  expect((await cli.exec(['probe', '--all'])).exitCode).toBe(0);
  cli.editProfile('rooted', { model: 'own/gone' });
  expect((await cli.exec(['probe', '--all'])).exitCode).toBe(1);
});

test('a conversation from before the guard is held to it, as is a trusted project', async () => {
  const { cli, gateway, machine } = pier;
  const cwd = machine.folder('project', { 'AGENTS.md': 'FOREIGN', '.pi/APPEND_SYSTEM.md': 'FOREIGN' });
  await cli.json(['profile', 'add', 'later', '--model', 'own/m1', '--permissions', 'auto', '--cwd', cwd]);
  await cli.trust('later', cwd);
  const { conversation } = await cli.run('later', 'hello');
  expect(JSON.stringify(gateway.requests[0].body).match(/FOREIGN/g)).toHaveLength(2);

  machine.folder('pier/profiles/later', { 'SYSTEM.md': 'A clerk.' });
  cli.editProfile('later', { guard: {} });
  gateway.script = calling(read('~/private.md'), bash('cat ~/private.md'));
  const { text } = await cli.run('later', 'go', '--conversation', conversation);
  expect(JSON.parse(text)).toEqual([refused, expect.stringContaining('not found')]);
  const { body } = gateway.requests.at(-1);
  expect(body.tools.map((tool) => tool.function.name)).toEqual(['read']);
  expect(JSON.stringify(body)).not.toMatch(/FOREIGN|coding assistant/);

  // Left to itself, pi restores the tools that a session last had.
  cli.editProfile('later', { tools: ['read', 'ls'] });
  await cli.run('later', 'go', '--conversation', conversation);
  expect(gateway.requests.at(-1).body.tools.map((tool) => tool.function.name)).toEqual(['read', 'ls']);
});

test('no root opens a credential that the sandbox hides, or lets it rewrite its own profile', async () => {
  const { cli, gateway } = pier;
  const guard = { roots: ['~', cli.home.profileFolder('writer')], endings: [] };
  await addGuarded('writer', { permissions: 'auto', tools: ['read', 'write'], guard });
  const own = (file: string) => write(join(cli.home.profileFolder('writer'), file));
  gateway.script = calling(read('~/.aws/credentials'), own('SYSTEM.md'), own('profile.toml'), own('notes/a.md'));
  const { text } = await cli.run('writer', 'go');
  expect(JSON.parse(text)).toEqual([refused, refused, refused, expect.stringContaining('Successfully')]);
});

test('it is offered only the models that it can run, and a saved rule leaves its contract current', async () => {
  const { cli, machine } = pier;
  const cwd = machine.folder('desk');
  await addGuarded('desk', { cwd, fallback_models: ['reserve/m1'] });
  const { runnableModels } = (await cli.json(['list', 'profiles'])).find(({ name }) => name === 'desk');
  expect(runnableModels).toEqual(['own/m1', 'reserve/m1']);

  cli.editProfile('desk', { model: '', gateways: ['own'] });
  await cli.json(['deploy', 'desk']);
  expect(JSON.parse(readFileSync(join(cwd, '.pi', 'launch.json'), 'utf8'))).toMatchObject({ model: 'm1' });
  cli.editProfile('desk', { allow: ['write'] });
  expect((await cli.run('desk', 'go')).status).toBe('completed');
});

test.runIf(isLinux)('with a sandbox, it reads its skills and no more, after a reload too', async () => {
  const { cli, gateway, machine } = pier;
  await addGuarded('boxed', { sandbox: {}, skills: ['skills'] });
  const skills = machine.folder('pier/profiles/boxed/skills/a', {
    'SKILL.md': '---\nname: a\ndescription: A\n---\nA bowline.',
  });
  gateway.script = calling(read(join(skills, 'SKILL.md')), read('~/private.md'));
  expect((await cli.run('boxed', '/reload', '--conversation', 'one')).status).toBe('completed');
  const { text } = await cli.run('boxed', 'go', '--conversation', 'one');
  expect(JSON.parse(text)).toEqual([expect.stringContaining('bowline'), refused]);
});
