import { bash, calling } from '../../support/gateway.ts';
import { button, type Case, promptBox, shown, times, WINDOWS } from './stage.ts';

const GIT = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];

/** Each turn changes one file in a hundred. */
export const repository: Case = {
  usual: 5000,
  unit: 'files',
  async run(stage, size) {
    const source = (n: number) => `export const tide = ${n % 97};\n`.repeat(20);
    const files = times(size, (n) => [`src/part-${n % 100}/berth-${n % 700}/tide-${n}.ts`, source(n)]);
    const cwd = await stage.addProfile({ permissions: 'auto' }, Object.fromEntries(files));
    for (const args of [['init'], ['add', '-A'], ['commit', '-qm', 'First']])
      await stage.machine.run('git', '-C', cwd, ...GIT, ...args);
    stage.gateway.script = calling(bash("sed -i '1i // Checked' src/part-7/*/*.ts"));

    await stage.time('A first turn that changes files', 'CLI', () => stage.pier('run', '--profile', 'work', 'Edit'));
    for (const window of WINDOWS) {
      const page = await stage.startIn(window, cwd);
      await stage.time('`@` completion', window, async () => {
        await promptBox(page).fill('@t');
        await page.waitForFunction(() => document.querySelector('[role=option]')?.textContent.includes('tide-'));
      });
      await stage.time('A later turn, and its diff', window, async () => {
        await stage.send(page, 'Edit');
        await shown(page, `Changed ${size / 100} files`);
        await button(page, /^src\/part-7/)
          .first()
          .click();
        await shown(page, '// Checked');
      });
      await stage.turnsEnded();
      await stage.time('Revert the turn', window, async () => {
        await button(page, 'Revert this turn').click();
        await shown(page, `Reverted ${size / 100} files`);
      });
    }
  },
};
