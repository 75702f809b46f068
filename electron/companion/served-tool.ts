import type { ExtensionAPI, ToolDefinition } from '@earendil-works/pi-coding-agent';
import { callRoute } from './ask-pier.ts';
import { SERVED_TOOL_PATH, type ServedCall, type ServedResult, type ServedTool } from './protocol.ts';

/** Registers a tool that one of Pier's `ToolService`s executes. */
export function registerServedTool(
  pi: ExtensionAPI,
  tool: ServedTool,
  prepareArguments?: ToolDefinition['prepareArguments'],
): void {
  const { name, label, description, promptSnippet } = tool;
  pi.registerTool({
    ...{ name, label, description, promptSnippet, prepareArguments },
    parameters: tool.parameters as ToolDefinition['parameters'],
    async execute(_id, input, signal) {
      const call = { tool: name, input } as ServedCall;
      const { content, details, isError } = await callRoute<ServedResult>(SERVED_TOOL_PATH, call, signal);
      // pi 0.84 takes whatever is returned for a success.
      if (isError) throw new Error(content.map((block) => (block.type === 'text' ? block.text : '')).join(''));
      return { content, details };
    },
  });
}
