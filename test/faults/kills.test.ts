import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { isLinux } from '../support/machine.ts';
import { type Registry, startRegistry } from '../support/registry.ts';
import { SEED } from '../support/seed.ts';
import { useWindowedPier } from '../support/windowed.ts';
import { brokenFilesIn, unfinishedIn } from './kills/data-folder.ts';
import { Rig, type Victim } from './kills/rig.ts';
import { Expectations, Round } from './kills/round.ts';
import { VERSION, WORKS } from './kills/works.ts';

/** Every pairing comes once in the first twelve rounds. The rest are those with the most points to fall on. */
const DECK = [
  ...['Pier', 'pi', 'renderer'].flatMap((victim) => Object.keys(WORKS).map((work) => [victim, work])),
  ...['save', 'import', 'turn', 'save', 'import', 'save'].map((work) => ['Pier', work]),
  ...[
    ['pi', 'turn'],
    ['pi', 'turn'],
  ],
] as [Victim, keyof typeof WORKS][];

const numRuns = Number(process.env.PIER_TEST_KILLS ?? 12);
const share = fc.noBias(fc.nat(999)).map((thousandths) => thousandths / 1000);
const rounds = (await fc.sample(fc.tuple(share, share), { numRuns })).map(([which, share], index) => {
  const [victim, work] = DECK[index % DECK.length];
  const { steps } = WORKS[work];
  return { number: index + 1, victim, work, step: steps[Math.floor(which * steps.length)], share };
});

describe.runIf(isLinux)(`SIGKILL, with the seed ${SEED}`, () => {
  const pier = useWindowedPier();
  const expectations = new Expectations();
  const tally: Record<string, number> = {};
  const count = (what: string) => Object.assign(tally, { [what]: (tally[what] ?? 0) + 1 });
  let registry: Registry;
  let rig: Rig;
  let n = 0;

  beforeAll(async () => {
    const { machine, gateway, app } = pier;
    registry = await startRegistry(machine);
    await registry.publishPi(VERSION);
    await machine.run('git', 'init', await app.cli.addProfile('main', gateway.url));
    rig = new Rig(pier);
    expectations.check(await rig.facts(), true);
  });

  afterAll(() => {
    registry.close();
    console.table(Object.fromEntries(Object.entries(tally).sort()));
  });

  test.each(rounds)('$number: $victim, $share into $step', { timeout: 240_000 }, async ({ number, ...point }) => {
    const { victim, work, step, share } = point;
    const home = rig.cli.home.path;
    // So that some kills meet a conversation's first turn, and some a later one.
    if (number % 3 === 0) Object.assign(rig, { subject: `round-${number}`, answeredPrompts: [] });
    await rig.aimAt(victim);
    const round = new Round(expectations, step, share, () => rig.kill());
    await round.repeat(() => WORKS[work].run(rig, round, ++n));
    await round.answered;
    const traces = await rig.recover();
    count(`${victim} in ${work}: ${step}`);

    if (victim === 'Pier') {
      for (const kind of new Set(traces.map(({ kind }) => kind))) count(`Pier left: ${kind}`);
      await expect.poll(() => unfinishedIn(home).filter(({ kind }) => kind !== 'lock')).toEqual([]);
    }
    expect(brokenFilesIn(home)).toEqual([]);

    if (work === 'turn' || victim === 'pi') {
      const told = await rig.tryTurn('main', { conversation: rig.subject });
      for (const prompt of rig.answeredPrompts) expect(told).toContain(prompt);
    }
    const facts = await rig.facts();
    expectations.check(facts, victim === 'Pier');
    expect(facts, 'an import or its removal is all or nothing').toMatchObject(
      rig.factsOfImport(facts.bundle as string),
    );
    if (work === 'install' && facts.install) {
      await rig.call('profiles.add', { name: 'pinned', model: 'main/m1', pi: VERSION });
      await rig.tryTurn('pinned');
      await rig.call('profiles.delete', { name: 'pinned' });
    }
  });
});
