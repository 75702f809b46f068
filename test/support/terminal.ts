import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { joinWords } from '../../shared/shell-words.ts';
import type { Cli } from './cli.ts';
import { until } from './machine.ts';

/** `pier` at a real terminal. Linux only. */
export function inTerminal(cli: Cli, args: string[], cwd = cli.machine.home) {
  const command = `stty cols 160 rows 50; ${joinWords([...cli.command, ...args])}`;
  const child = execa('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd,
    env: { ...cli.machine.env, TERM: 'xterm-256color' },
    extendEnv: false,
    reject: false,
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const shown = () => stripVTControlCharacters(output);
  return {
    shown,
    type: (keys: string) => child.stdin.write(keys),
    sees: (text: string) => until(`“${text}” in the terminal`, () => shown().includes(text)),
    exitCode: child.then(({ exitCode }) => exitCode),
  };
}
