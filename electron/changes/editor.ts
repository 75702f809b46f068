import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse as parsePath } from 'node:path';
import { execa } from 'execa';
import { parse as parseCommand } from 'shell-quote';
import { PierError } from '../../shared/problem.ts';
import { agentEnvironment } from '../launch/environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { findProgram } from './programs.ts';

/** Editors with a window of their own, in the order in which they are looked for. These open a folder too. */
const PROJECT_EDITORS = 'code cursor windsurf codium code-insiders zed zeditor subl idea webstorm pycharm'.split(' ');
const FILE_EDITORS = 'mate bbedit kate gnome-text-editor gedit xed mousepad geany gvim mvim neovide'.split(' ');
/** Graphical only in some builds, so taken only on the user's word. */
const ONLY_IF_NAMED = ['emacs', 'emacsclient'];

const IN_TERMINAL = /^(-nw|-t|--tty|--no-window-system)$/;
const WAITING = /^(-w|--wait|-b|--block)$/;

export function findEditor(environment: Environment, forFolder: boolean): string[] | undefined {
  const known = forFolder ? PROJECT_EDITORS : [...PROJECT_EDITORS, ...FILE_EDITORS];
  const named = [environment.VISUAL, environment.EDITOR]
    .map((command) => parseCommand(command ?? '', environment).filter((word) => typeof word === 'string'))
    .filter(([program = '']) => [...known, ...ONLY_IF_NAMED].includes(parsePath(program).name))
    .filter((words) => !words.some((word) => IN_TERMINAL.test(word)));
  for (const [name = '', ...args] of [...named, ...known.map((name) => [name])]) {
    const program = findProgram(name, environment);
    if (program) return [program, ...args.filter((word) => !WAITING.test(word))];
  }
  return undefined;
}

/** Returns whether there is an editor. The system's own "open" is never used, because it may run the file. */
export function openInEditor(absolutePath: string, login: Environment): boolean {
  const stats = statSync(absolutePath, { throwIfNoEntry: false });
  if (!stats) {
    const hint = 'It has been moved or deleted since.';
    throw new PierError({ code: 'not_found', message: `${absolutePath} is not there.`, hint });
  }
  const [program, ...args] = findEditor(login, stats.isDirectory()) ?? [];
  if (!program) return false;
  const editor = execa(program, [...args, absolutePath], {
    cwd: homedir(),
    env: { ...agentEnvironment(login), [MARK_VARIABLE]: 'editor' }, // It is the user's, and outlives Pier.
    extendEnv: false,
    stdio: onlyStdio('ignore', 'ignore', 'ignore'),
    detached: true,
    windowsHide: program.endsWith('.cmd'), // A script's console. Of a program, it would hide the editor itself.
    reject: false,
  });
  editor.nodeChildProcess.unref();
  return true;
}
