import { expect, test, vi } from 'vitest';
import { scheduleItems } from '../../electron/shell/schedule-menu.ts';

vi.mock('electron', () => ({}));

const calm = (count: number) =>
  Array.from({ length: count }, (_, index) => {
    return { profile: 'work', name: `s${index}`, when: 'Every hour', fields: {}, activity: 'idle', isPaused: false };
  });

function menuOf(all: object[], open = () => {}) {
  const [{ label, submenu }] = scheduleItems({ list: () => all }, open);
  return { label, submenu, labels: submenu.flatMap((item) => item.label ?? []) };
}

test('the tray lists 20 schedules as they are', () => {
  expect(menuOf(calm(20)).labels).toEqual(calm(20).map(({ name }) => `work · ${name}`));
});

test('of more than 20, the tray lists first those that run or have stopped, and leads to the rest', () => {
  const all = calm(25);
  all[22].activity = 'running';
  Object.assign(all[23], { isPaused: true, pausedBecause: '3 runs in a row failed' });
  all[24].fields = undefined;
  const open = vi.fn();
  const { label, submenu, labels } = menuOf(all, open);

  expect(label).toBe('Schedules (2 stopped)');
  expect(labels.slice(0, 3)).toEqual(['work · s22 (running)', 'work · s23 (paused)', 'work · s24 (broken)']);
  expect(labels.slice(19)).toEqual(['work · s16', 'All 25…']);
  submenu.at(-1).click();
  expect(open).toHaveBeenCalledWith({ section: 'schedules' });
});
