import { randomUUID } from 'node:crypto';
import { type Dialect, type Said, serverSentEvent } from './script.ts';

interface Message {
  role: string;
  content: string | { text?: string }[] | null;
}

function textOf({ content }: Message): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
}

function chunk(delta: object, finishReason: string | null = null, usage?: object): string {
  return serverSentEvent({
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason: finishReason }],
    usage,
  });
}

export const openAiCompletions: Dialect = {
  path: /\/chat\/completions$/,

  read(body): Said {
    const messages = body.messages as Message[];
    const [prompt, ...since] = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    return { prompt: prompt ? textOf(prompt) : '', results: since.filter(({ role }) => role === 'tool').map(textOf) };
  },

  async *write(text, calls): AsyncIterable<string> {
    let pieces = 0;
    for await (const content of text) {
      pieces++;
      yield chunk({ role: 'assistant', content });
    }
    for (const [index, { tool, input }] of calls.entries()) {
      const call = { name: tool, arguments: JSON.stringify(input) };
      yield chunk({
        tool_calls: [{ index, id: `call_${randomUUID().slice(0, 8)}`, type: 'function', function: call }],
      });
    }
    yield chunk({}, calls.length > 0 ? 'tool_calls' : 'stop', { prompt_tokens: 0, completion_tokens: pieces });
    yield 'data: [DONE]\n\n';
  },
};
