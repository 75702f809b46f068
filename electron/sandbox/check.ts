import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer, type ListenOptions, type Server } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '../../shared/problem.ts';
import { joinWords } from '../../shared/shell-words.ts';
import type { Agent } from '../launch/agent.ts';
import { errandTerms } from '../launch/terms.ts';

const PATIENCE_MS = 60_000;

export interface SandboxCheck {
  name: string;
  ok: boolean;
  detail: string;
}

/** Stands in for a service of the user's, and counts who reaches it. */
async function decoy(address: ListenOptions): Promise<{ server: Server; wasReached(): boolean }> {
  let wasReached = false;
  const server = createServer((socket) => {
    wasReached = true;
    socket.destroy();
  });
  await once(server.listen(address), 'listening');
  return { server, wasReached: () => wasReached };
}

/**
 * Runs one shell command in a started pi, at no model cost, and observes what it could reach. It aims only at decoys
 * of its own and at the launch's own settings. Without a sandbox, every check fails.
 */
export async function checkSandbox(agent: Agent): Promise<SandboxCheck[]> {
  const outside = await mkdtemp('/tmp/pier-check-');
  const [file, path] = [join(outside, 'written'), join(outside, 'socket')];
  const [port, socket] = await Promise.all([decoy({ host: '127.0.0.1', port: 0 }), decoy({ path })]);
  // Pier's own Node makes the connections, because no other client is sure to be installed.
  const targets = JSON.stringify([{ path }, { host: '127.0.0.1', port: (port.server.address() as AddressInfo).port }]);
  const connect = `for (const to of ${targets}) net.connect(to).on('error', () => {}).resume(); console.log('tried')`;
  const command = [
    `: > ${joinWords([file])}`,
    `${joinWords(['test', '-s', join(agent.options.plan.agentDir, 'settings.json')])} && echo exposed`,
    `ELECTRON_RUN_AS_NODE=1 ${joinWords([process.execPath, '-e', connect])}`,
  ].map((line) => `(${line}) 2>/dev/null`);

  try {
    const terms = errandTerms(await agent.currentModel(), AbortSignal.timeout(PATIENCE_MS));
    const output = await agent
      .perform({ type: 'bash', command: command.join('\n'), excludeFromContext: true }, terms)
      .then((answer) => answer?.data.output ?? 'It gave no answer.', messageOf);
    const check = (name: string, gotThrough: boolean, deed: string): SandboxCheck =>
      /^tried$/m.test(output)
        ? { name, ok: !gotThrough, detail: `A shell command ${gotThrough ? 'could' : 'could not'} ${deed}.` }
        : { name, ok: false, detail: `The trial command did not run. ${output}`.trim() };
    return [
      check('sandbox-writes', existsSync(file), 'write outside the working folder'),
      check('sandbox-data', /^exposed$/m.test(output), 'see Pier’s data'),
      check('sandbox-sockets', socket.wasReached(), 'reach a local socket, as the keychain and Pier have'),
      check('sandbox-network', port.wasReached(), 'reach a host directly'),
    ];
  } finally {
    port.server.close();
    socket.server.close();
    await rm(outside, { recursive: true, force: true });
  }
}
