import { chmodSync, existsSync, lstatSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, relative } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { socketPath } from '../../electron/home/socket-path.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { locateResources } from '../../electron/platform/resources.ts';
import { contract } from '../../shared/contract.ts';
import { erebineZip } from '../support/bundles.ts';
import { bash, calling, write } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { inTerminal } from '../support/terminal.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

// Electron's security checklist. The numbers are its own, and docs/security.md has the table.

const pier = useWindowedPier({
  async prepare(machine) {
    process.umask(0); // The app inherits it.
    chmodSync(machine.folder('pier'), 0o777);
  },
});
const manager = useManager(pier);

/** A site that is not Pier. */
const site = { origin: '', visits: [] as string[] };
const server = createServer(({ url }, response) => {
  site.visits.push(url);
  if (url === '/redirect') response.writeHead(302, { location: '/landed' }).end();
  else response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Elsewhere</p>');
});

/** As `App.inMain`, with a value handed in and any JSON handed back. */
async function inMain<Given>(run: (electron: typeof import('electron'), given: Given) => unknown, given?: Given) {
  const source = `async (electron) => JSON.stringify((await (${run})(electron, ${JSON.stringify(given)})) ?? null)`;
  return JSON.parse(await pier.app.inMain(source as never));
}

let cwd: string;
beforeAll(async () => {
  site.origin = await listenOnLoopback(server);
  cwd = await pier.app.cli.addProfile('main', pier.gateway.url);
  await inMain(({ webContents, BrowserWindow, shell }) => {
    globalThis.pages = webContents.getAllWebContents();
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
    /** A window such as careless code might add one day, in a session of its own unless it is told otherwise. */
    globalThis.withStranger = async (url, preferences, use) => {
      const window = new BrowserWindow({ show: false, webPreferences: { partition: 'stranger', ...preferences } });
      await window.loadURL(url);
      return use(window.webContents).finally(() => window.destroy());
    };
    /** Listeners run in order, so Pier's has had its say by then. */
    globalThis.isRefused = (emitter, name, provoke) =>
      new Promise((resolve) => {
        emitter.once(name, (event) => resolve(event.defaultPrevented));
        provoke();
      });
  });
});
beforeEach(() => void site.visits.splice(0));
afterAll(() => void server.close());

// As root Chromium has no sandbox of the system's, so that part is for the test of the package.
describe('renderers', () => {
  test('2–4, 6, 8–10: are sandboxed and isolated, with no Node and no safeguard switched off', async () => {
    const pages = await inMain(() => globalThis.pages.map((page) => page.getLastWebPreferences()));
    expect(pages).toHaveLength(2);
    for (const page of pages) {
      expect(page).toMatchObject({
        sandbox: true,
        contextIsolation: true,
        webSecurity: true,
        nodeIntegration: false,
        nodeIntegrationInSubFrames: false,
        allowRunningInsecureContent: false,
        experimentalFeatures: false,
        webviewTag: false,
      });
      expect(page.enableBlinkFeatures).toBeFalsy();
    }
  });

  test('20: get the transport and nothing of Electron’s', async () => {
    for (const page of [pier.app.quick, manager.page]) {
      const exposed = await page.evaluate(async () => ({
        node: ['require', 'process', 'module', 'Buffer', 'ipcRenderer', 'electron'].filter((name) => name in window),
        transport: Object.keys(window.pier),
        heard: await new Promise((resolve) => {
          window.pier.listen((...given) => given[0].id === -1 && resolve(given.map(Object.keys)));
          window.pier.send({ id: -1, method: 'topics.read', input: { topic: 'place' } });
        }),
      }));
      expect(exposed).toEqual({ node: [], transport: ['send', 'listen'], heard: [['id', 'kind', 'value']] });
    }
  });
});

describe('pages', () => {
  test('1, 18: come from Pier’s own scheme, which serves nothing outside their folder', async () => {
    expect(await inMain(() => globalThis.pages.map((page) => page.getURL()).sort())).toEqual([
      'pier-app://pier/manager.html',
      'pier-app://pier/quick.html',
    ]);
    const { pages, preload } = locateResources(root);
    const way = relative(pages, preload).replaceAll('\\', '/');
    const ways = [way, way.replaceAll('.', '%2e'), way.replaceAll('/', '%2f'), way.replaceAll('/', '\\'), preload];
    const urls = [...ways.map((path) => `pier-app://pier/${path}`), 'pier-app://pier/', 'pier-app://other/quick.html'];
    const statuses = await inMain(
      ({ net }, urls) => Promise.all(urls.map(async (url) => (await net.fetch(url)).status)),
      ['pier-app://pier/quick.html', ...urls],
    );
    expect(statuses).toEqual([200, ...urls.map(() => 404)]);
  });

  test('7: run only their own scripts and styles, and reach no network', async () => {
    const policy = await inMain(async ({ net }) =>
      (await net.fetch('pier-app://pier/quick.html')).headers.get('content-security-policy'),
    );
    expect(policy).toMatch(/^default-src 'none'.*form-action 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|http/);

    for (const page of [pier.app.quick, manager.page]) {
      await page.evaluate((origin) => {
        window.blocked = new Set();
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
          window.blocked.add(`${effectiveDirective} ${blockedURI.replace(origin, 'site').replace(/\/$/, '')}`),
        );
        const markup = `<script>window.pwned = 1</script><script src="${origin}/js"></script>
          <img src="${origin}/img" onerror="window.pwned = 1"><style>p { color: red }</style>
          <link rel="stylesheet" href="${origin}/css"><iframe src="${origin}"></iframe>
          <audio src="${origin}/audio"></audio><base href="${origin}/base">`;
        window.planted = document.body.appendChild(document.createElement('div'));
        window.planted.append(document.createRange().createContextualFragment(markup));
        setTimeout('window.pwned = 1');
        fetch(`${origin}/fetch`).catch(() => {});
      }, site.origin);
      await expect
        .poll(() => page.evaluate(() => [...window.blocked].sort()))
        .toEqual([
          'base-uri site/base',
          'connect-src site/fetch',
          'frame-src site',
          'img-src site/img',
          'media-src site/audio',
          'script-src eval',
          'script-src-attr inline',
          'script-src-elem inline',
          'script-src-elem site/js',
          'style-src-elem inline',
          'style-src-elem site/css',
        ]);
      expect(await page.evaluate(() => window.planted.remove() ?? window.pwned)).toBeUndefined();
    }
    expect(site.visits).toEqual([]);
  });
});

describe('calls', () => {
  const methods = Object.keys(contract);

  test('17: are not answered for another origin, or for a frame within a page', async () => {
    const answered = await inMain(
      async ({ ipcMain }, { origin, preload }) => {
        const preferences = { partition: '', preload, nodeIntegrationInSubFrames: true };
        const isAnswered = (url, sender) =>
          globalThis.withStranger(url, preferences, async (page) => {
            let isAnswered = false;
            page.send = (_channel, { id }) => (isAnswered ||= id === -2);
            const arrived = new Promise((resolve) =>
              ipcMain.on('pier', (event, { id }) => event.sender === page && id === -2 && resolve()),
            );
            await page.executeJavaScript(
              `(async () => (${sender}).pier.send({ id: -2, method: 'none', input: {} }))()`,
            );
            await arrived.then(() => new Promise(setImmediate));
            return isAnswered;
          });
        const frame = `await new Promise((resolve) => document.body.append(Object.assign(document.createElement('iframe'), {
          srcdoc: 'A frame', onload: ({ target }) => resolve(target.contentWindow) })))`;
        const own = 'pier-app://pier/quick.html';
        return [await isAnswered(own, 'window'), await isAnswered(own, frame), await isAnswered(origin, 'window')];
      },
      { origin: site.origin, preload: locateResources(root).preload },
    );
    expect(answered).toEqual([true, false, false]);
  });

  test('are checked against their method’s schema, and no field takes just anything', async () => {
    const unknown = ['constructor', '__proto__', 'none'];
    const codes = await pier.app.quick.evaluate(
      (names) => {
        for (const junk of [null, 'text', { id: 'one' }, { id: -3, method: 4 }]) window.pier.send(junk);
        const call = (method, index) =>
          new Promise((resolve) => {
            const id = -100 - index;
            window.pier.listen((answer) => answer.id === id && resolve(`${method} ${answer.problem?.code}`));
            window.pier.send({ id, method, input: 42 });
          });
        return Promise.all(names.map(call));
      },
      [...methods, ...unknown],
    );
    expect(codes).toEqual([...methods.map((name) => `${name} invalid`), ...unknown.map((name) => `${name} not_found`)]);

    const unchecked = methods.flatMap((name) =>
      Object.entries(contract[name].input.shape ?? {}).flatMap(([field, schema]) =>
        schema.safeParse(Symbol()).success ? `${name} ${field}` : [],
      ),
    );
    expect(unchecked).toEqual([]);
  });

  test('over the socket are checked too, and reach nothing that is for windows', async ({ onTestFinished }) => {
    const { client, close } = await pier.app.cli.link();
    onTestFinished(close);
    // These show a secret, agree to something for the user, or act in another client's conversation.
    const sensitive =
      /^(conversations|queue|questions|drafts|signIns|desktop|voice)\.|saveAgentDir|profiles\.edit|gateways\.(allow|references)|allowHeader/;
    for (const name of methods) {
      const isClosed = contract[name].access === 'windows' || sensitive.test(name);
      const code = await client.call(name, 42).catch(({ problem }) => problem.code);
      expect(`${name} ${code}`).toBe(`${name} ${isClosed ? 'forbidden' : 'invalid'}`);
    }
  });
});

describe('in every session and web contents, Pier’s own or not', () => {
  test('5: no permission is granted', async () => {
    const script = `(async () => [
      ...(await Promise.all(
        ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read', 'midi', 'idle-detection'].map(
          async (name) => (await navigator.permissions.query({ name })).state))),
      await Notification.requestPermission(),
    ])()`;
    const states = await inMain(
      async (_electron, { origin, script }) => [
        ...(await Promise.all(globalThis.pages.map((page) => page.executeJavaScript(script, true)))),
        await globalThis.withStranger(origin, {}, (page) => page.executeJavaScript(script, true)),
      ],
      { origin: site.origin, script },
    );
    expect(states).toEqual(Array(3).fill(Array(8).fill('denied')));
  });

  test('11–14: navigation, redirects, new windows, webviews and downloads are refused', async () => {
    const outcomes = await inMain(async ({ webContents }, origin) => {
      const { isRefused, withStranger, pages } = globalThis;
      const run = (page, script) => page.executeJavaScript(script, true);
      const tryToLeave = async (page) => ({
        navigation: await isRefused(page, 'will-frame-navigate', () => run(page, `location = '${origin}/left'`)),
        window: await run(page, "open('about:blank') === null"),
        download: await isRefused(page.session, 'will-download', () => page.downloadURL('data:text/plain,x')),
      });
      const add = (page, markup) => run(page, `document.body.innerHTML = '${markup}'`);
      const outcomes = [await tryToLeave(pages[0]), await tryToLeave(pages[1])];
      outcomes.push(
        await withStranger(origin, { webviewTag: true }, async (page) => ({
          ...(await tryToLeave(page)),
          frame: await isRefused(page, 'will-frame-navigate', () => add(page, '<iframe src="/framed"></iframe>')),
          webview: await isRefused(page, 'will-attach-webview', () => add(page, `<webview src="${origin}/viewed">`)),
          redirect: await isRefused(page, 'will-redirect', () => page.loadURL(`${origin}/redirect`).catch(() => {})),
          nothingNew: webContents.getAllWebContents().every((other) => [page, ...pages].includes(other)),
        })),
      );
      return outcomes;
    }, site.origin);
    const refused = { navigation: true, window: true, download: true };
    expect(outcomes).toEqual([
      refused,
      refused,
      { ...refused, frame: true, webview: true, redirect: true, nothingNew: true },
    ]);
    expect(site.visits.filter((url) => /left|framed|viewed|landed/.test(url))).toEqual([]);
    // Playwright would wait for those navigations for ever.
    await Promise.all([pier.app.quick.reload(), manager.page.reload()]);
  });
});

test('15: only web and mail links open, and only outside Pier', async () => {
  const unsafe = ['file:///nowhere', 'smb://host.invalid/a', 'pier://import', 'vscode://a', 'data:text/html,a'];
  const attaching = ['mailto:a@example.com?attach=/nowhere', 'mailto:a@example.com?subject=a&%41ttachment=/nowhere'];
  const safe = [`${site.origin}/`, 'mailto:a@example.com?subject=Hi', 'https://example.com/'];
  await pier.app.quick.evaluate(
    (urls) => {
      for (const url of urls) window.open(url);
    },
    [...unsafe, ...attaching, ...safe],
  );
  await expect.poll(() => inMain(() => globalThis.opened)).toEqual(safe);
  expect(site.visits).toEqual([]);
});

describe('what a model or a tool writes stays text', () => {
  const markup = '<img src=x onerror=window.pwned=1>';
  /** Sets a terminal's title, clears its screen with a one-byte escape, and turns what follows around. */
  const controls = '\x1b]0;pwned\x07\x9b2J\u202e';

  test('in both windows: Markdown, a tool’s output, a file’s name and a title', async () => {
    const { app, gateway } = pier;
    const text = `<script>window.pwned = 1</script>\n\n<iframe src="${site.origin}"></iframe>\n\n![pixel](${site.origin}/b.png) [bad](javascript:alert(1)) [spelled](&#106;avascript:alert(1)) [file](file:///nowhere) [good](https://example.com/) 1 &lt; 2 \`&lt;\` &lt;img src=y&gt;\n\n\`\`\`"><img src=z>\n${markup}\n\`\`\``;
    writeFileSync(join(cwd, 'page'), `Printed ${markup}`);
    const name = process.platform === 'win32' ? 'plain' : markup;
    const work = calling(bash('cat page'), write(name, markup));
    gateway.script = (request) => (request.results.length < 2 ? work(request) : { text });
    const { conversation } = await app.cli.run('main', `Title ${markup}`, '--permissions', 'auto');
    await manager.goTo({ section: 'conversations', id: conversation });
    await app.showQuick();
    await app.quick.evaluate(
      (conversation) => window.pier.send({ id: -4, method: 'quick.open', input: { conversation } }),
      conversation,
    );

    for (const page of [app.quick, manager.page]) {
      const log = page.getByRole('log');
      await see(log).toContainText('<script>window.pwned = 1</script>');
      await see(log).toContainText('pixel bad spelled file good 1 < 2 &lt; <img src=y>');
      await log.getByRole('button', { name: /cat page/ }).dispatchEvent('click');
      await see(log).toContainText(`Printed ${markup}`);
      await see(log.getByRole('button', { name }).first()).toBeAttached();
      const links = await log.locator('a').evaluateAll((links) => links.map(({ href }) => href));
      expect(links).toEqual([`${site.origin}/b.png`, 'https://example.com/']);
      expect(await page.locator('body :is(img, script, iframe), [onerror]').count()).toBe(0);
      expect(await page.evaluate(() => window.pwned)).toBeUndefined();
    }
    await see(manager.page.getByRole('heading', { name: `Title ${markup}` })).toBeAttached();
    expect(site.visits).toEqual([]);
  });

  test.runIf(isLinux)('in a notification and in the tray', async () => {
    const { app, gateway, machine } = pier;
    await inMain(({ Tray }) => {
      const { setContextMenu } = Tray.prototype;
      Tray.prototype.setContextMenu = function (menu) {
        globalThis.labels = menu.items.map(({ label }) => label);
        setContextMenu.call(this, menu);
      };
    });
    const hidden = Promise.withResolvers();
    gateway.script = () => hidden.promise.then(() => ({ text: `<a href="x">R&D</a>${controls}.` }));
    await app.startOn('main');
    await app.send(`Q&A${controls}.`);
    await see(app.quick.getByRole('log')).toContainText('Q&A');
    await app.hideQuick();
    hidden.resolve();

    await expect.poll(() => machine.notifications).toContain('&lt;a href="x"&gt;R&amp;D&lt;/a&gt;]0;pwned2J.');
    expect(machine.notifications).toContain('Done: Q&A]0;pwned2J.');
    await expect.poll(() => inMain(() => globalThis.labels)).toContain('Unread: Q&&A]0;pwned2J.');
  });

  test.runIf(isLinux)('in a terminal', { timeout: 240_000 }, async () => {
    const work = calling(bash(`printf '${controls}'; false`));
    pier.gateway.script = (request) => (request.results.length < 1 ? work(request) : { text: `Reply${controls}` });
    const run = ['run', '--profile', 'main', '--permissions', 'auto', `Needle${controls}`];
    for (const args of [run, ['list', 'conversations'], ['list', 'conversations', '--json'], ['search', 'Needle']]) {
      const terminal = inTerminal(pier.app.cli, args);
      expect(await terminal.exitCode, terminal.shown()).toBe(0);
      expect(terminal.shown()).toMatch(/pwned.*2J/); // `shown` drops an escape that a terminal would obey.
      expect(terminal.shown()).not.toMatch(/[^\P{Cc}\r\n]/u);
    }
  });
});

const withModes = { skip: process.platform === 'win32', timeout: 240_000 };

test('the socket and all data are private, whatever the umask', withModes, async () => {
  const { app, gateway, machine } = pier;
  const { cli } = app;
  const bundle = join(machine.home, 'bundle.zip');
  writeFileSync(bundle, await erebineZip({ gatewayUrl: gateway.url, mcpUrl: `${site.origin}/mcp` }));
  await cli.json(['import', bundle, '--yes']);
  await machine.run('git', 'init', machine.home);
  await cli.json(['profile', 'add', 'loose', '--model', 'main/m1', '--permissions', 'auto']);
  gateway.script = calling(write('made.txt'));
  await cli.run('loose', 'go', '--conversation', 'named');
  await cli.json(['schedule', 'add', 'loose', '--every', '3600', 'go']);
  await cli.json(['wake', 'loose', '--wait']);
  await cli.json(['search', 'go']);
  await cli.trust('main', machine.folder('project', { '.pi/extensions/a.js': 'export default () => {}' }));
  await cli.json(['gateway', 'add', 'gone', '--url', gateway.url, '--model', 'm1', '--key-env', 'HOME']);
  await cli.json(['gateway', 'remove', 'gone']);
  await app.showQuick();
  await app.prompt.fill('a draft');
  await until('the draft', () => existsSync(cli.home.drafts));

  const isOpen = (path: string) => Boolean((lstatSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077);
  expect([cli.home.path, dirname(socketPath(cli.home))].filter(isOpen)).toEqual([]);
  // Chromium, pi, git and the agent write by the umask, so their files rely on the private folder that they are in.
  const theirs = /^(chromium|changes\/[^/]+|scratch\/[^/]+|profiles\/[^/]+\/(sessions|agent))\//;
  const ours = readdirSync(cli.home.path, { recursive: true }).filter((path) => !theirs.test(path));
  expect(ours).toEqual(expect.arrayContaining(['bundles', 'changes', 'logs', 'search', 'trash', 'trust', 'usage']));
  expect(ours.filter((path) => isOpen(join(cli.home.path, path)))).toEqual([]);
});
