import { readFileSync } from 'node:fs';
import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';
import { MAX_TRIES, TASK_PATH, TASK_TOOL, TASK_VARIABLE } from '../tasks/protocol.ts';
import { callRoute } from './ask-pier.ts';

const INSTRUCTION = `Give your result by calling the ${TASK_TOOL} tool, once. Whatever else you write is discarded.`;

/** The one tool of a task. Pier judges each call, and one that it accepts ends the run. */
export function offerTaskTool(pi: ExtensionAPI): void {
  const file = process.env[TASK_VARIABLE];
  if (!file) return;
  // pi bends arguments to fit, so that 2.5 becomes the integer 2 and null the text "null". Pier gets them as written.
  let written: { id: string; arguments: object }[] = [];
  let replies = 0;
  let isAccepted = false;

  pi.on('before_agent_start', ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt}\n\n${INSTRUCTION}` }));
  pi.on('message_end', ({ message }) => {
    if (message.role !== 'assistant' || message.stopReason === 'error') return;
    replies++;
    written = message.content.flatMap((block) => (block.type === 'toolCall' ? [structuredClone(block)] : []));
  });
  // After a failed call pi would ask the model again, without end.
  pi.on('turn_end', ({ toolResults }, ctx) => {
    if (toolResults.some(({ isError }) => isError) && (isAccepted || replies >= MAX_TRIES)) ctx.abort();
  });
  pi.registerTool({
    name: TASK_TOOL,
    label: 'Result',
    description: 'Submit the result of the task. This ends the task.',
    promptSnippet: 'Submit the result of the task',
    parameters: JSON.parse(readFileSync(file, 'utf8')),
    constrainedSampling: { type: 'json_schema', strict: 'prefer' },
    async execute(id, _bent, signal) {
      await callRoute(TASK_PATH, written.find((call) => call.id === id)?.arguments ?? {}, signal);
      isAccepted = true;
      return { content: [{ type: 'text', text: 'Accepted.' }], details: undefined, terminate: true };
    },
  });
}
