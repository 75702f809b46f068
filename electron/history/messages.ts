import type { ToolCall } from '../../shared/events.ts';
import type { Fields } from '../../shared/fields.ts';
import { isFields } from '../../shared/fields.ts';

export interface Message {
  /** pi's own: `user`, `assistant`, `toolResult`, `bashExecution` and others. */
  role: string;
  at: unknown;
  text: string;
  thinking: string;
  images: { mimeType: string; data: string }[];
  /** Those that pi ran, or would have. */
  calls: ToolCall[];
  /** The call that a result answers. */
  callId: string;
  /** What the user ran with `!`. Its output is the text. */
  command: string;
  failed: boolean;
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

/** The message on a line. Whatever is not in the shape of pi's is left out. */
export function messageIn({ type, message }: Fields): Message | undefined {
  if (type !== 'message' || !isFields(message)) return undefined;
  const { content, stopReason } = message;
  const blocks = Array.isArray(content) ? content.filter(isFields) : [{ type: 'text', text: content }];
  const ofType = (kind: string): Fields[] => blocks.filter((block) => block.type === kind);
  const joined = (kind: string): string =>
    ofType(kind)
      .map((block) => asText(block[kind]))
      .join('\n');
  const wasCutOff = stopReason === 'error' || stopReason === 'aborted';
  return {
    role: asText(message.role),
    at: message.timestamp,
    text: joined('text') || asText(message.output),
    thinking: joined('thinking'),
    images: ofType('image').map(({ mimeType, data }) => ({ mimeType: asText(mimeType), data: asText(data) })),
    calls: (wasCutOff ? [] : ofType('toolCall')).map(({ id, name, arguments: input }) => ({
      id: asText(id),
      tool: asText(name),
      input: isFields(input) ? input : {},
    })),
    callId: asText(message.toolCallId),
    command: asText(message.command),
    failed: message.isError === true || stopReason === 'error',
  };
}
