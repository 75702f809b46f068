import { pathToFileURL } from 'node:url';
import type { BuildSystemPromptOptions, ExtensionAPI } from '@earendil-works/pi-coding-agent';
import { NO_SHELL } from '../guard/protocol.ts';
import { gate } from './gate.ts';
import { host } from './host.ts';
import { GUARD_VARIABLE } from './protocol.ts';

/** It asks Pier itself, so that it holds for a caller that passed no gate, and opens only the file that was judged. */
async function overrideRead(pi: ExtensionAPI): Promise<void> {
  const builtIn = (await host()).createReadToolDefinition(process.cwd());
  pi.registerTool({
    ...builtIn,
    description: `${builtIn.description} Only this agent’s own files and skills can be read.`,
    promptSnippet: 'Read one of your own files or skills',
    promptGuidelines: [],
    async execute(toolCallId, asked, signal, onUpdate, ctx) {
      const input = { ...asked };
      const refusal = await gate(pi, { type: 'tool_call', toolName: 'read', toolCallId, input }, ctx);
      if (refusal) throw new Error(refusal.reason);
      // As a URL, because older pis would turn a Unicode space in a path into a plain one, and so open another file.
      return builtIn.execute(toolCallId, { ...input, path: pathToFileURL(input.path).href }, signal, onUpdate, ctx);
    },
  });
}

/** pi lists the tools only in its own prompt. */
function listTools(pi: ExtensionAPI, { toolSnippets = {} }: BuildSystemPromptOptions): string {
  // pi waits for its MCP servers only after this has run, so their tools are known just from the command line.
  const flag = process.argv.lastIndexOf('--tools');
  const awaited = flag < 0 ? [] : (process.argv[flag + 1] ?? '').split(',').filter((name) => name.startsWith('mcp__'));
  const described = new Map(pi.getAllTools().map(({ name, description }) => [name, description.split('\n')[0]]));
  const lines = [...new Set([...pi.getActiveTools(), ...awaited])].map(
    (name) => `- \`${name}\`: ${toolSnippets[name] ?? described.get(name) ?? 'A tool of an MCP server'}`,
  );
  return `<allowed_tools>\n${lines.join('\n') || 'You have no tools.'}\n</allowed_tools>`;
}

export async function applyGuard(pi: ExtensionAPI): Promise<void> {
  if (!process.env[GUARD_VARIABLE]) return;
  await overrideRead(pi);
  pi.on('before_agent_start', ({ systemPrompt, systemPromptOptions }) => ({
    systemPrompt: `${systemPrompt}\n\n${listTools(pi, systemPromptOptions)}`,
  }));
  pi.on('user_bash', () =>
    pi.getActiveTools().includes('bash')
      ? undefined
      : { result: { output: NO_SHELL, exitCode: 1, cancelled: false, truncated: false } },
  );
}
