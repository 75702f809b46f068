import { spawn } from 'node:child_process';
import type { Machine } from '../../support/machine.ts';

/** Real key presses, from one xdotool that is already running. */
export function openKeyboard(machine: Machine) {
  const { stdin } = spawn('xdotool', ['-'], { env: machine.env, stdio: ['pipe', 'ignore', 'ignore'] });
  return { press: (keys: string) => stdin.write(`key --delay 0 ${keys}\n`), close: () => stdin.end() };
}
