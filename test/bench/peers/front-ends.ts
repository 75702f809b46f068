// Pier and pi-web behind one interface, so that one script drives both.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { piWebPrefix } from '../../../build/bench.ts';
import { root } from '../../../build/paths.ts';
import { BACKGROUND_FLAG } from '../../../electron/platform/electron-flags.ts';
import { Cli } from '../../support/cli.ts';
import { setModels } from '../../support/conversation.ts';
import { type Machine, until } from '../../support/machine.ts';
import { Program, stop } from './program.ts';

/** So large that pi never summarizes. */
const MODELS = [{ id: 'm1', contextWindow: 100_000_000 }];
const PI_WEB = join(piWebPrefix, 'node_modules', '@agegr', 'pi-web', 'bin', 'pi-web.js');

export interface Running {
  program: Program;
  roots: number[];
  /** Loads the page that lists the conversations. */
  openList(): Promise<Page>;
  /** Gives a page with the cursor in an empty box, for a new conversation. */
  compose(): Promise<Page>;
  /** Gives the list's page with the cursor in its search field. */
  focusSearch(page: Page): Promise<void>;
  /** The same work with no page, through the server's own interface. */
  prompt(text: string): Promise<unknown>;
  list(): Promise<unknown[]>;
  search(query: string, onFirstFound?: () => void): Promise<unknown[]>;
  stop(): Promise<void>;
}

export interface FrontEnd {
  name: 'Pier' | 'pi-web';
  cwd: string;
  sessionFile(name: string): string;
  start(): Promise<Running>;
}

/** A folder in which pi finds the gateway by itself. */
export function plainAgentDir(machine: Machine, url: string) {
  const work = { baseUrl: url, api: 'openai-completions', apiKey: 'key', models: MODELS };
  return machine.folder('agent', {
    'models.json': JSON.stringify({ providers: { work } }),
    'settings.json': JSON.stringify({ defaultProvider: 'work', defaultModel: 'm1' }),
  });
}

const projectFolder = (machine: Machine) => machine.folder('work/work', { 'AGENTS.md': 'Keep answers short.\n' });

export const launchPier = (machine: Machine, options = {}) => new Program(machine, [root, BACKGROUND_FLAG], options);

/** With a key in the keychain, and the default permissions. */
export async function setUpPier(machine: Machine, url: string): Promise<FrontEnd> {
  const cli = new Cli(machine);
  await cli.addProfile('work', url);
  setModels(cli, 'work', MODELS);
  await cli.exec(['quit']);
  return {
    name: 'Pier',
    cwd: projectFolder(machine),
    sessionFile: (name) => cli.home.sessionFile('work', name),
    async start() {
      const program = launchPier(machine);
      const quick = await program.page(/quick\.html$/);
      const { client } = await cli.link();
      return {
        program,
        roots: [program.child.pid],
        async openList() {
          await client.call('manager.open', {});
          return program.page(/manager\.html$/);
        },
        async compose() {
          if ((await machine.run('xdotool', 'search', '--onlyvisible', '--name', '^Pier quick prompt$')).failed)
            await machine.xdotool('key', 'ctrl+alt+space');
          await quick.getByRole('textbox').press('Control+n');
          await quick.getByRole('log').waitFor({ state: 'detached' });
          await cli.spare('work');
          return quick;
        },
        focusSearch: (page) => page.getByRole('searchbox').focus(),
        prompt: (prompt) => client.call('turns.run', { prompt, callerCwd: machine.home, canApprove: false }),
        list: () => client.call('history.list', {}),
        search: (query, onFirstFound) =>
          client.call('history.search', { query }, { onUpdate: ({ found }) => found.length > 0 && onFirstFound?.() }),
        stop: () => stop(program.child),
      };
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export function setUpPiWeb(machine: Machine, url: string): FrontEnd {
  const agentDir = plainAgentDir(machine, url);
  const cwd = projectFolder(machine);
  const env = { PI_CODING_AGENT_DIR: agentDir, PI_WEB_SKIP_VERSION_CHECK: '1', NEXT_TELEMETRY_DISABLED: '1' };
  return {
    name: 'pi-web',
    cwd,
    sessionFile: (name) => join(agentDir, 'sessions', `-${cwd.replaceAll('/', '-')}--`, `${name}.jsonl`),
    async start() {
      const port = await freePort();
      const origin = `http://127.0.0.1:${port}`;
      const server = spawn(process.execPath, [PI_WEB, '--hostname', '127.0.0.1', '--port', `${port}`, '--no-open'], {
        env: { ...machine.env, ...env },
        stdio: 'ignore',
      });
      const program = new Program(machine, [join(import.meta.dirname, 'window.cjs')]);
      const page = await program.page(/^about:blank$/);
      await until('pi-web', () => fetch(origin).catch(() => undefined));
      const ask = async (path: string, body?: object) => {
        const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
        return (await fetch(`${origin}/api/${path}`, body && post)).json();
      };
      const openList = () => page.goto(origin, { waitUntil: 'commit' }).then(() => page);
      return {
        program,
        roots: [server.pid, program.child.pid],
        openList,
        async compose() {
          if (page.url() === 'about:blank') await openList();
          await page.getByRole('button', { name: 'New', exact: true }).click();
          await page.getByRole('button', { name: 'Full history', disabled: true }).waitFor();
          await page.getByRole('button', { name: 'm1' }).waitFor();
          await page.locator('textarea').focus();
          return page;
        },
        focusSearch: () => page.getByRole('button', { name: 'Search conversations' }).click(),
        prompt: (message) => ask('agent/new', { cwd, type: 'prompt', message }),
        list: async () => (await ask('sessions')).sessions,
        search: async (query) => (await ask(`sessions/search?q=${encodeURIComponent(query)}`)).results,
        stop: async () => void (await Promise.all([stop(program.child), stop(server)])),
      };
    },
  };
}
