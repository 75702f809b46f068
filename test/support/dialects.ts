// The scripted gateway's other three APIs, which the Tour has no use for.
import { type Dialect, serverSentEvent } from '../../electron/tour/script.ts';

const named = (event: { type: string; [field: string]: unknown }) => serverSentEvent(event, event.type);
const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''));

/** From a flat list of prompts and results. A request that continues an Anthropic thread has no prompt. */
function said(parts: { prompt?: string; result?: string }[]) {
  const latest = parts.findLastIndex((part) => part.prompt !== undefined);
  return { prompt: parts[latest]?.prompt ?? '', results: parts.slice(latest + 1).flatMap((part) => part.result ?? []) };
}

export const openAiResponses: Dialect = {
  path: /\/responses(\?|$)/,
  read: ({ input }) =>
    said(
      input.map((item) =>
        item.role === 'user' ? { prompt: textOf(item.content) } : { result: item.output && textOf(item.output) },
      ),
    ),
  async *write(text, calls) {
    const message = { type: 'message', id: 'msg_1', role: 'assistant', content: [] };
    let whole = '';
    yield named({ type: 'response.created', response: { id: 'resp_1' } });
    yield named({ type: 'response.output_item.added', output_index: 0, item: message });
    for await (const delta of text) {
      whole += delta;
      yield named({ type: 'response.output_text.delta', output_index: 0, delta });
    }
    yield named({
      type: 'response.output_item.done',
      output_index: 0,
      item: { ...message, content: [{ type: 'output_text', text: whole }] },
    });
    for (const [index, { tool, input }] of calls.entries()) {
      const item = {
        type: 'function_call',
        id: `fc_${index}`,
        call_id: `call_${index}`,
        name: tool,
        arguments: JSON.stringify(input),
      };
      yield named({ type: 'response.output_item.added', output_index: index + 1, item });
      yield named({ type: 'response.output_item.done', output_index: index + 1, item });
    }
    yield named({
      type: 'response.completed',
      response: { id: 'resp_1', status: 'completed', usage: { input_tokens: 3, output_tokens: 2 } },
    });
  },
};

export const anthropicMessages: Dialect = {
  path: /\/v1\/messages(\?|$)/,
  read: ({ messages }) =>
    said(
      messages
        .filter(({ role }) => role === 'user')
        .flatMap(({ content }) => (typeof content === 'string' ? [{ text: content }] : content))
        .map((part) => (part.type === 'tool_result' ? { result: textOf(part.content) } : { prompt: part.text })),
    ),
  async *write(text, calls) {
    yield named({
      type: 'message_start',
      message: { id: 'msg_1', role: 'assistant', content: [], usage: { input_tokens: 3 } },
    });
    yield named({ type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } });
    for await (const piece of text)
      yield named({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: piece } });
    yield named({ type: 'content_block_stop', index: 0 });
    for (const [position, { tool, input }] of calls.entries()) {
      const index = position + 1;
      yield named({
        type: 'content_block_start',
        index,
        content_block: { type: 'tool_use', id: `toolu_${index}`, name: tool, input: {} },
      });
      yield named({
        type: 'content_block_delta',
        index,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      });
      yield named({ type: 'content_block_stop', index });
    }
    yield named({
      type: 'message_delta',
      delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 2 },
    });
    yield named({ type: 'message_stop' });
  },
};

export const googleGenerativeAi: Dialect = {
  path: /:streamGenerateContent/,
  read: ({ contents }) =>
    said(
      contents
        .filter(({ role }) => role === 'user')
        .flatMap(({ parts }) => parts)
        .map(({ text, functionResponse }) =>
          functionResponse ? { result: String(Object.values(functionResponse.response)[0]) } : { prompt: text },
        ),
    ),
  async *write(text, calls) {
    for await (const piece of text)
      yield serverSentEvent({ candidates: [{ content: { role: 'model', parts: [{ text: piece }] } }] });
    const parts = calls.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } }));
    yield serverSentEvent({
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 3, candidatesTokenCount: 2 },
    });
  },
};
