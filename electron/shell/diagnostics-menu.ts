import { clipboard, type MenuItemConstructorOptions } from 'electron';
import type { Problem } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { diagnosticsReport } from '../diagnostics/report.ts';
import { notify } from './notifications.ts';

export function diagnosticsItem(core: Core, hotkeyProblem: () => Problem | undefined): MenuItemConstructorOptions {
  const copy = async (): Promise<void> => {
    await clipboard.writeText(await diagnosticsReport(core, hotkeyProblem()));
    notify('Diagnostics copied', 'Paste them into a bug report. They hold no keys or conversations.', () => {});
  };
  return { label: 'Copy Diagnostics', click: () => void copy().catch(core.log) };
}
