import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { readPage } from '../../electron/history/session-file.ts';
import { replay } from '../../electron/rpc/replay.ts';
import type { Cursor } from '../../shared/transcript.ts';
import type { Cli } from './cli.ts';
import { editFile } from './files.ts';

/** One pixel. */
export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';

/** The parts of a conversation in either window. */
export function conversationIn(page: () => Page) {
  const prompt = () => page().getByRole('textbox', { name: 'Prompt' });
  return {
    prompt,
    log: () => page().getByRole('log'),
    button: (name: string | RegExp) => page().getByRole('button', { name, exact: true }),
    async send(text: string, key = 'Enter') {
      await prompt().fill(text);
      await prompt().press(key);
      await page().waitForFunction(() => document.querySelector('[aria-label=Prompt]')?.value === '');
    },
  };
}

/** What a file gives when all its pages are read. */
export async function itemsInFile(path: string) {
  const items = [];
  let before: Cursor | undefined;
  do {
    const page = await readPage(path, before);
    items.unshift(...replay(page.entries).items);
    before = page.earlier;
  } while (before);
  return items;
}

export async function latestConversation(cli: Cli) {
  const [{ id, profile }] = await cli.json(['list', 'conversations']);
  const path = cli.home.sessionFile(profile, id);
  return {
    id,
    path,
    entries: () =>
      readFileSync(path, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

export function setModels(cli: Cli, gateway: string, models: object[]) {
  editFile(cli.home.gatewayFile(gateway), (text) => JSON.stringify({ ...JSON.parse(text), models }));
}
