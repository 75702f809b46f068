import type { SessionMessageEntry } from '@earendil-works/pi-coding-agent';
import type { Ending, PierEvent, Reply, Usage } from '../../shared/events.ts';
import { explainModelError } from './model-errors.ts';
import type { PiRecord } from './records.ts';

type Message = SessionMessageEntry['message'];
type AssistantMessage = Extract<Message, { role: 'assistant' }>;
type Content = string | { type: string; text?: string; thinking?: string }[];

/** pi cuts its own tools' output at 50 KB, but not that of other tools. */
const MAX_OUTPUT_LENGTH = 100_000;

export const SUMMARIZED: PierEvent = { type: 'notice', text: 'pi summarizes the earlier conversation to make room.' };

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

/** Before pi 1.1, a stop during a tool call is recorded as an error. */
function wasAborted({ stopReason, errorMessage = '' }: AssistantMessage): boolean {
  return (
    stopReason === 'aborted' ||
    (stopReason === 'error' && /^(This operation|Request) was aborted\.?$/.test(errorMessage))
  );
}

/** How a turn ends if this is its last reply. pi itself reports success whatever the model answered. */
export function endingAfter(message: AssistantMessage): Ending {
  if (wasAborted(message)) return { status: 'aborted' };
  if (message.stopReason !== 'error') return { status: 'completed' };
  return { status: 'failed', problem: explainModelError(message.errorMessage ?? '', modelOf(message)) };
}

function usageOf({ input, output, cacheRead, cacheWrite, cost }: AssistantMessage['usage']): Usage {
  return { input, output, cacheRead, cacheWrite, cost: cost.total };
}

function translateReply(message: AssistantMessage): PierEvent[] {
  const failed = message.stopReason === 'error';
  const reply: PierEvent & Reply = {
    type: 'reply',
    text: textOf(message.content),
    thinking: textOf(message.content, 'thinking'),
    model: modelOf(message),
    usage: usageOf(message.usage),
    failed,
  };
  if (failed || message.stopReason === 'aborted') return [reply];
  const calls = message.content.flatMap((block): PierEvent[] =>
    block.type === 'toolCall' ? [{ type: 'tool_started', id: block.id, tool: block.name, input: block.arguments }] : [],
  );
  const notice = (text: string): PierEvent[] => [reply, { type: 'notice', text }, ...calls];
  if (message.stopReason === 'length') return notice('The reply was cut off at the model’s output limit.');
  return reply.text || calls.length > 0 ? [reply, ...calls] : notice('The model ended its turn without a reply.');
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
    case 'compaction_start':
      return [SUMMARIZED];
    case 'compaction_end':
      if (record.errorMessage) return [{ type: 'notice', text: `That failed: ${record.errorMessage}` }];
      return record.result?.usage ? [{ type: 'usage', usage: usageOf(record.result.usage) }] : [];
    case 'extension_error':
      return [{ type: 'notice', text: `${record.extensionPath}: ${record.error}` }];
    case 'extension_ui_request':
      return record.method === 'notify' ? [{ type: 'notice', text: record.message }] : [];
    default:
      return [];
  }
}
