import { clipboard, type MenuItemConstructorOptions, type Notification } from 'electron';
import { describeProblem, PierError, problemOf } from '../../shared/problem.ts';
import { promptTextSchema } from '../../shared/prompt-schema.ts';
import { resultText } from '../../shared/tasks.ts';
import { headline } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { Signal } from '../platform/signal.ts';
import { menuLabel } from './menu-label.ts';
import { notify } from './notifications.ts';

const SHOWN_LINES = 20;
const SHOWN_CHARACTERS = 400;

export const taskItemsChanged = new Signal();
const running = new Map<AbortController, string>();
/** Its notification is held, since one that is collected loses its click. */
let last: { name: string; text: string; notification?: Notification } | undefined;

const copyLast = (): void => void clipboard.writeText(last?.text ?? '');

async function readClipboard(): Promise<string> {
  const text = await clipboard.readText();
  if (text.trim() && promptTextSchema.safeParse(text).success) return text;
  const message = text.trim() ? 'The clipboard’s text is too long.' : 'The clipboard holds no text.';
  throw new PierError({ code: 'invalid', message, hint: 'Copy the text to work on, and choose the action again.' });
}

/** The clipboard changes only when the user asks, since they may have copied something else meanwhile. */
async function runAction({ tasks }: Core, profile: string, name: string): Promise<void> {
  const stop = new AbortController();
  running.set(stop, name);
  taskItemsChanged.emit();
  try {
    const text = resultText(
      await tasks.runAction({ profile, action: name, input: await readClipboard() }, stop.signal),
    );
    const shown = headline(text.slice(0, SHOWN_CHARACTERS * 10).replace(/\s+/g, ' '), SHOWN_CHARACTERS);
    last?.notification?.close();
    last = { name, text, notification: notify(`${name}: click to copy`, shown, copyLast) };
  } catch (error) {
    if (!stop.signal.aborted) notify(`Failed: ${name}`, describeProblem(problemOf(error)), () => {});
  } finally {
    running.delete(stop);
    taskItemsChanged.emit();
  }
}

/** Not every desktop shows a notification, or reports a click on one. */
function resultItem(name: string, text: string): MenuItemConstructorOptions {
  const lines = text.split('\n', SHOWN_LINES + 1).map((line, index) => (index < SHOWN_LINES ? line : '…'));
  const shown = lines.filter((line) => line.trim()).map((line) => ({ label: menuLabel(line, 80), enabled: false }));
  return {
    label: `Result: ${menuLabel(name)}`,
    submenu: [{ label: 'Copy', click: copyLast }, { type: 'separator' }, ...shown],
  };
}

/** The saved actions of every profile, those that are running, and the latest result. */
export function taskItems(core: Core): MenuItemConstructorOptions[] {
  const profiles = core.profiles.names().map((name) => core.profiles.view(name));
  const owners = profiles.filter(({ actions }) => actions.length > 0);
  const saved = owners.flatMap(({ name: profile, actions }) =>
    actions.map(({ name }) => ({
      label: owners.length > 1 ? `${menuLabel(name)} · ${menuLabel(profile, 24)}` : menuLabel(name),
      click: () => void runAction(core, profile, name),
    })),
  );
  return [
    ...(saved.length > 0 ? [{ label: 'Run on Clipboard', submenu: saved }] : []),
    ...[...running].map(([stop, name]) => ({ label: `Stop: ${menuLabel(name)}`, click: () => stop.abort() })),
    ...(last ? [resultItem(last.name, last.text)] : []),
  ];
}
