import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { button, type Case, type Stage, shown, times, WINDOWS } from './stage.ts';

export const history: Case = {
  usual: 2000,
  unit: 'messages',
  async run(stage, size) {
    const { manager } = stage;
    const cwd = await stage.addProfile();
    const [first, ...others] = times(3, (n) => stage.addConversation(`long-${n}`, cwd, size));
    await stage.time('A cold resume', 'CLI', () => stage.pier('run', '--conversation', first, 'hello'));
    for (const [index, window] of WINDOWS.entries()) {
      const page = await stage.show(window, others[index]);
      await stage.time('A cold resume', window, () => stage.ask(page, 'hello'));
    }

    const id = others.at(-1);
    await stage.answerSaveDialogs();
    for (const format of ['Markdown', 'HTML']) {
      await stage.goTo({ section: 'conversations', id, action: 'export' });
      await stage.time(`Export a conversation as ${format}`, 'manager', async () => {
        await button(manager, `Save as ${format}…`).click();
        await manager.waitForFunction(() => !document.querySelector('dialog[open]'));
      });
    }
    await stage.time('Fork', 'manager', async () => {
      await stage.goTo({ section: 'conversations', id, action: 'fork' });
      await button(manager, 'Fork from here').click();
      await shown(manager, '(fork)');
    });
  },
};

/** The model answers none of them until it has been asked by all, and then streams to all. */
function answerTogether({ gateway }: Stage, count: number) {
  const { promise, resolve } = Promise.withResolvers<void>();
  let asked = 0;
  gateway.script = async () => {
    if (++asked === count) resolve();
    await promise;
    return { text: 'The tide is high. '.repeat(50), wordDelayMs: 2 };
  };
  return promise;
}

export const turns: Case = {
  usual: 2,
  unit: 'turns',
  async run(stage, size) {
    const cwd = await stage.addProfile();
    void answerTogether(stage, size);
    await stage.time('Turns at once', 'CLI', () =>
      Promise.all(times(size, () => stage.pier('run', '--profile', 'work', 'hello'))),
    );
    for (const [index, window] of WINDOWS.entries()) {
      const ids = times(size, (n) => stage.addConversation(`turn-${index}-${n}`, cwd));
      const allAsked = answerTogether(stage, size);
      await stage.time('Turns at once', window, async () => {
        for (const id of ids) await stage.send(await stage.show(window, id), 'hello');
        await allAsked;
        await stage.turnsEnded();
      });
    }
  },
};

/** Two PNGs of noise, which does not compress. The function that it returns pastes them. */
async function drawImages(page: Page, megabytes: number) {
  const files = await page.evaluateHandle(async (bytes) => {
    const side = Math.floor(Math.sqrt(bytes / 2 / 4));
    const draw = async (name: string) => {
      const image = new ImageData(side, side);
      for (let at = 0; at < image.data.length; at += 65_536)
        crypto.getRandomValues(image.data.subarray(at, at + 65_536));
      const canvas = new OffscreenCanvas(side, side);
      canvas.getContext('2d').putImageData(image, 0, 0);
      return new File([await canvas.convertToBlob()], name, { type: 'image/png' });
    };
    return [await draw('one.png'), await draw('two.png')];
  }, megabytes * 1e6);
  return () =>
    files.evaluate((files) => {
      const clipboardData = new DataTransfer();
      for (const file of files) clipboardData.items.add(file);
      window.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    });
}

/** The larger pair is near the limit of a prompt. */
export const images: Case = {
  usual: 4,
  unit: 'MB in two images',
  async run(stage, size) {
    const cwd = await stage.addProfile();
    for (const window of WINDOWS) {
      const page = await stage.startIn(window, cwd);
      const paste = await drawImages(page, size);
      await stage.time('Paste and send images', window, async () => {
        await paste();
        await button(page, 'Remove Image 2').waitFor();
        await stage.ask(page, 'Look');
      });
    }
    await stage.time('A later prompt, with the images', 'CLI', () =>
      stage.pier('run', '--conversation', 'short', 'More'),
    );
    if (!JSON.stringify(stage.gateway.requests.at(-1).body).includes('data:image/'))
      throw new Error('The model was not sent the images.');
  },
};

/** pi cuts short what its own tools return, but not what an extension's does. */
export const toolOutput: Case = {
  usual: 5,
  unit: 'MB',
  async run(stage, size) {
    const extension = `export default (pi) => pi.registerTool({
      name: 'flood', label: 'Flood', description: 'Says much', parameters: { type: 'object', properties: {} },
      execute: async () => ({ content: [{ type: 'text', text: 'The tide is rising.\\n'.repeat(${size * 50_000}) }] }),
    });`;
    await stage.addProfile({ permissions: 'auto' });
    stage.app.cli.editProfile('work', {
      extensions: [join(stage.folder('kit', { 'flood.js': extension }), 'flood.js')],
    });
    await stage.app.cli.trust('work');
    stage.gateway.script = (request) =>
      request.results.length > 0 ? { text: 'Read.' } : { calls: [{ tool: 'flood', input: {} }] };
    await stage.time('A tool’s long output', 'CLI', () => stage.pier('run', '--profile', 'work', 'Go'));
  },
};
