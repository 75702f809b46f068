import type { SessionMessageEntry } from '@earendil-works/pi-coding-agent';
import type { Ending, PierEvent } from '../../shared/events.ts';
import { explainModelError } from './model-errors.ts';
import type { PiRecord } from './records.ts';

type Message = SessionMessageEntry['message'];
type AssistantMessage = Extract<Message, { role: 'assistant' }>;
type Content = string | { type: string; text?: string; thinking?: string }[];

/** pi cuts its own tools' output at 50 KB, but not that of other tools. */
const MAX_OUTPUT_LENGTH = 100_000;

function textOf(content: Content | undefined, kind: 'text' | 'thinking' = 'text'): string {
  return typeof content === 'string' ? content : (content ?? []).map((block) => block[kind] ?? '').join('');
}

function outputOf(content: Content | undefined): string {
  const text = textOf(content);
  return text.length > MAX_OUTPUT_LENGTH ? `${text.slice(0, MAX_OUTPUT_LENGTH)}\n[cut short]` : text;
}

function modelOf(message: AssistantMessage): string {
  return `${message.provider}/${message.model}`;
}

/** How a turn ends if this is its last reply. pi itself reports success whatever the model answered. */
export function endingAfter(message: AssistantMessage): Omit<Ending, 'unanswered'> {
  if (message.stopReason === 'aborted') return { status: 'aborted' };
  if (message.stopReason !== 'error') return { status: 'completed' };
  return { status: 'failed', problem: explainModelError(message.errorMessage ?? '', modelOf(message)) };
}

function translateReply(message: AssistantMessage): PierEvent[] {
  const { input, output, cacheRead, cacheWrite, cost } = message.usage;
  const failed = message.stopReason === 'error';
  const reply: PierEvent = {
    type: 'reply',
    text: textOf(message.content),
    thinking: textOf(message.content, 'thinking'),
    model: modelOf(message),
    usage: { input, output, cacheRead, cacheWrite, cost: cost.total },
    failed,
  };
  if (failed || message.stopReason === 'aborted') return [reply];
  const calls = message.content.flatMap((block): PierEvent[] =>
    block.type === 'toolCall' ? [{ type: 'tool_started', id: block.id, tool: block.name, input: block.arguments }] : [],
  );
  const cut: PierEvent[] =
    message.stopReason === 'length'
      ? [{ type: 'notice', text: 'The reply was cut off at the model’s output limit.' }]
      : [];
  return [reply, ...cut, ...calls];
}

/** A whole message, live or from a session file, so that both give the same transcript. */
export function translateMessage(message: Message): PierEvent[] {
  switch (message.role) {
    case 'user':
      return [{ type: 'user', text: textOf(message.content) }];
    case 'assistant':
      return translateReply(message);
    case 'toolResult':
      return [
        { type: 'tool_finished', id: message.toolCallId, output: outputOf(message.content), failed: message.isError },
      ];
    default:
      return [];
  }
}

export function translateRecord(record: PiRecord): PierEvent[] {
  switch (record.type) {
    case 'message_end':
      return translateMessage(record.message);
    case 'message_update': {
      const update = record.assistantMessageEvent;
      if (update.type === 'text_delta') return [{ type: 'text', delta: update.delta }];
      return update.type === 'thinking_delta' ? [{ type: 'thinking', delta: update.delta }] : [];
    }
    case 'tool_execution_update':
      return [{ type: 'tool_output', id: record.toolCallId, output: outputOf(record.partialResult?.content) }];
    case 'auto_retry_start':
      return [{ type: 'retry', attempt: record.attempt, maxAttempts: record.maxAttempts, reason: record.errorMessage }];
    case 'extension_error':
      return [{ type: 'notice', text: `${record.extensionPath}: ${record.error}` }];
    case 'extension_ui_request':
      return record.method === 'notify' ? [{ type: 'notice', text: record.message }] : [];
    default:
      return [];
  }
}
