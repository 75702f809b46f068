import { join } from 'node:path';
import { root } from '../../build/paths.ts';
import { Home } from '../../electron/home/home.ts';
import type { Machine } from './machine.ts';

/** In a process of its own, since only that can be given the machine's D-Bus. */
async function withKeytar(machine: Machine, body: string) {
  const [keytar, service] = [join(root, 'node_modules', 'keytar'), `Pier ${new Home(machine.env.PIER_HOME).id}`];
  const script = `const keytar = require(process.argv[1]), service = process.argv[2]; (async () => { ${body} })()`;
  const { failed, stdout, stderr } = await machine.run(process.execPath, '-e', script, keytar, service);
  if (failed) throw new Error(stderr);
  return stdout;
}

/** All of Pier's entries, by account. */
export async function keysOn(machine: Machine): Promise<Record<string, string>> {
  const entries = await withKeytar(machine, 'console.log(JSON.stringify(await keytar.findCredentials(service)))');
  return Object.fromEntries(JSON.parse(entries).map(({ account, password }) => [account, password]));
}

export async function storeKey(machine: Machine, accounts: string[], key: string) {
  const store = `await keytar.setPassword(service, account, ${JSON.stringify(key)})`;
  await withKeytar(machine, `for (const account of ${JSON.stringify(accounts)}) ${store}`);
}
