import type { App } from './app.ts';

/** Far above the ids of the page's own calls. */
let lastId = 1e9;

/** Runs a script in the quick prompt. It goes by the main process, since Playwright gives up a page that has crashed. */
export function inQuickWindow(app: App, script: string): Promise<string> {
  const page = `webContents.getAllWebContents().find((page) => page.getURL().endsWith('/quick.html'))`;
  return app.inMain(`({ webContents }) => ${page}.executeJavaScript(${JSON.stringify(script)})` as never);
}

/** Calls a method of the contract as a window does. */
export async function callFromWindow(app: App, method: string, input: object = {}) {
  const call = { id: ++lastId, method, input };
  const script = `new Promise((resolve) => {
    pier.listen((message) => message.id === ${call.id} && message.kind !== 'update' && resolve(JSON.stringify(message)));
    pier.send(${JSON.stringify(call)});
  })`;
  const { value, problem } = JSON.parse(await inQuickWindow(app, script));
  if (problem) throw new Error(`${method}: ${problem.message}`);
  return value;
}
