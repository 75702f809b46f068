import { setTimeout } from 'node:timers/promises';
import { PierError } from '../../shared/problem.ts';
import { counted } from '../../shared/text.ts';
import { connect, tryConnect } from './connect.ts';
import { confirm, hasTerminal } from './input.ts';
import { note, noteProblem, print, printJson, printTable } from './output.ts';

export async function openManager(): Promise<void> {
  await (await connect()).call('manager.open', {});
}

export async function toggleQuick(): Promise<void> {
  await (await connect()).call('quick.toggle', {});
}

export async function status({ json, start }: { json?: boolean; start: boolean }): Promise<void> {
  const client = start ? await connect() : (await tryConnect())?.client;
  if (!client)
    throw new PierError({ code: 'not_found', message: 'Pier is not running.', hint: 'Any other command starts it.' });
  const state = await client.read('status');
  if (json) return printJson(state);

  print(
    `Pier ${state.version} is running as process ${state.pid}.\nData: ${state.home}\nKeychain: ${state.keychain}\n`,
  );
  const rows = state.processes.map(({ pid, profile, state }) => [String(pid), profile, state]);
  if (rows.length > 0) printTable([['PID', 'PROFILE', 'STATE'], ...rows]);
  for (const problem of state.problems) noteProblem(problem);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function quit(): Promise<void> {
  const link = await tryConnect();
  if (!link) return note('Pier is not running.');
  const { pid, runningTurns: turns, unsaved } = await link.client.read('status');
  if (unsaved) note(unsaved);
  const question = turns > 0 ? `Stop ${counted(turns, 'running turn')} and quit?` : unsaved && 'Quit anyway?';
  if (question && hasTerminal() && !(await confirm(question))) {
    process.exitCode = 1;
    return;
  }
  await link.client.call('app.quit', {});
  await link.closed;
  // The socket closes a moment before the process ends. One that nobody has waited for lingers as a zombie.
  for (let waited = 0; waited < 3000 && isAlive(pid); waited += 10) await setTimeout(10);
}
