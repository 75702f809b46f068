import { randomUUID } from 'node:crypto';
import type { BashOperations, ExtensionAPI } from '@earendil-works/pi-coding-agent';
import { KeeperLine } from '../sandbox/keeper-line.ts';
import type { SandboxLimits } from '../sandbox/limits.ts';
import { COMMAND_VARIABLE, SANDBOX_VARIABLE, type SandboxSetup } from '../sandbox/protocol.ts';
import { host } from './host.ts';

/** The lease, and the addresses of what a command cannot reach, for want of which programs fail sooner and clearer. */
const WITHHELD =
  /^(PIER_(?!MARK$|NODE_OPTIONS$)|(WAYLAND_)?DISPLAY$|XAUTHORITY$|DBUS_|SSH_A(UTH|GENT)_|GNOME_KEYRING_)/;

function describe({ folders, hosts }: SandboxLimits): string {
  const network = hosts.length > 0 ? `can reach only these hosts: ${hosts.join(', ')}` : 'have no network';
  return [
    `Commands run in a sandbox. They can write only in ${[...folders, '$TMPDIR'].join(', ')}, and ${network}.`,
    'They can commit, but `git init` in the working folder and changes to git’s config are left to the user.',
  ].join(' ');
}

/** Puts the model's shell and the user's `!` under the OS's sandbox. Pier itself judges the file tools. */
export async function applySandbox(pi: ExtensionAPI): Promise<void> {
  const written = process.env[SANDBOX_VARIABLE];
  if (!written) return;
  const { limits, keeper, programs, shell }: SandboxSetup = JSON.parse(written);
  const { createBashToolDefinition, createLocalBashOperations } = await host();
  const line = new KeeperLine(keeper);
  const local = createLocalBashOperations({ shellPath: programs.bash });

  const operations: BashOperations = {
    async exec(command, cwd, options): Promise<{ exitCode: number | null }> {
      const id = randomUUID();
      const kept = Object.entries(options.env ?? process.env).filter(([name]) => !WITHHELD.test(name));
      const env = { ...Object.fromEntries(kept), [COMMAND_VARIABLE]: command };
      const sandboxed = await line.ask(`open ${id}`);
      try {
        return await local.exec(sandboxed, cwd, { ...options, env });
      } finally {
        await line.ask(`close ${id}`).catch(() => {}); // The command has run, and its result stands.
      }
    },
  };

  const bash = createBashToolDefinition(process.cwd(), { operations, commandPrefix: shell.prefix });
  const description = `${bash.description} ${describe(limits)}`;
  // Beside a file tool, a command could swap a path for a link after Pier has judged it.
  pi.registerTool({ ...bash, description, executionMode: 'sequential' });
  pi.on('user_bash', () => ({ operations }));
  pi.on('tool_call', ({ toolName }) => {
    if (toolName !== 'bash' || pi.getAllTools().some((tool) => tool.description === description)) return undefined;
    return { block: true, reason: 'An extension has replaced the sandboxed shell with its own, which may not run.' };
  });
  pi.on('session_shutdown', () => line.end());
}
