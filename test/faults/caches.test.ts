import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useHeadlessPier } from '../support/headless.ts';
import { Session } from '../support/sessions.ts';
import { canMount, NEEDS_MOUNT, ScratchDisk } from './scratch-disk.ts';

const pier = useHeadlessPier();
const COUNT = 60;
const index = () => join(pier.cli.home.searchIndex, 'index.sqlite');

function overwrite(from: number, length: number, filler: string | number) {
  const file = openSync(index(), 'r+');
  writeSync(file, Buffer.alloc(length, filler), 0, length, from - (from % 4096));
  closeSync(file);
}

const DAMAGES = {
  truncated: (size: number) => truncateSync(index(), Math.floor(size / 2) + 1),
  'garbage in the middle': (size: number) => overwrite(Math.floor(size / 2), 16 * 4096, 'junk'),
  'a word within a text, which SQLite does not notice': () =>
    writeFileSync(
      index(),
      readFileSync(index(), 'latin1').replaceAll('harbour7x', (_, at) => `junk${at}`.padEnd(9, 'x').slice(-9)),
      'latin1',
    ),
  'zeros near the start': () => overwrite(4096, 8 * 4096, 0),
};

async function expectAllFound() {
  const { client, close } = await pier.cli.link();
  const found = [];
  for (let number = 0; number < COUNT; number++)
    found.push(...(await client.call('history.search', { query: `harbour${number}x` })));
  const listed = await client.call('history.list', {}).finally(close);
  expect([found.length, listed.length]).toEqual([COUNT, COUNT]);
}

beforeAll(async () => {
  const { cli, gateway } = pier;
  const cwd = await cli.addProfile('work', gateway.url);
  const words = (seed: number) => Array.from({ length: 1500 }, (_, at) => (seed * 7919 + at * 104_729).toString(36));
  for (let number = 0; number < COUNT; number++)
    new Session(cwd)
      .turn('hi', `${words(number).join(' ')} harbour${number}x`)
      .write(cli.home.sessionFile('work', `s${number}`));
  await expectAllFound();
});

test.each(Object.keys(DAMAGES))(
  'an index that is damaged (%s) costs no result, now or after a restart',
  async (name) => {
    DAMAGES[name](statSync(index()).size);
    await expectAllFound();
    await pier.cli.exec(['quit']);
    DAMAGES[name](statSync(index()).size);
    await pier.cli.json(['status']);
    await expectAllFound();
  },
);

test.runIf(canMount)(
  `an index that outgrows its disk is not built over and over (${NEEDS_MOUNT})`,
  async ({ onTestFinished }) => {
    await pier.cli.exec(['quit']);
    const { cli, machine } = pier;
    const sessions = cli.home.sessions('work');
    const [home, roomy] = [machine.folder('small'), machine.env.PIER_HOME];
    const disk = new ScratchDisk(home);
    onTestFinished(async () => {
      await cli.exec(['quit']);
      machine.env.PIER_HOME = roomy;
      disk.remove();
    });
    await machine.run('cp', '-r', join(sessions, '..', '..'), home);
    machine.env.PIER_HOME = home;
    await cli.json(['status']);
    disk.fill(400);
    await expectAllFound();
    expect((await cli.json(['status'])).problems).toEqual([]); // It has given back the little room that there was.
  },
);

test('garbage in the other files that Pier can make again costs nothing', async () => {
  const { cli } = pier;
  await cli.run('work', 'hi');
  await cli.exec(['quit']);
  const agentDir = cli.home.agentDir('work');
  const generated = [
    'models.json',
    'settings.json',
    ...readdirSync(join(agentDir, 'extensions')).map((name) => `extensions/${name}`),
  ];
  const paths = [`${cli.home.installs}.json`, cli.home.recents, ...generated.map((name) => join(agentDir, name))];
  for (const path of paths) writeFileSync(path, '\0{junk');
  expect((await cli.run('work', 'hi')).text).toBe('You said: hi');
  expect(await cli.json(['list', 'installs'])).not.toEqual([]);
});
