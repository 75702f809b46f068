import type { Machine } from './machine.ts';
import { until } from './machine.ts';

async function visibleWindows(machine: Machine) {
  return (await machine.run('xdotool', 'search', '--onlyvisible', '--maxdepth', '1', '--name', '')).stdout.split('\n');
}

/** Opens the real tray menu with the mouse, and presses keys in it. */
export async function useTrayMenu(machine: Machine, ...keys: string[]) {
  await until('the tray icon', async () =>
    /WIDTH=[2-9]\d/.test(
      (await machine.run('xdotool', 'search', '--onlyvisible', '--class', 'trayer', 'getwindowgeometry', '--shell'))
        .stdout,
    ),
  );
  const before = await visibleWindows(machine);
  await machine.xdotool('mousemove', 12, 12, 'click', 3);
  await until('the tray menu', async () => (await visibleWindows(machine)).some((id) => !before.includes(id)));
  await machine.xdotool('key', ...keys, 'mousemove', 1270, 890);
}
