import type { SessionMessageEntry } from '@earendil-works/pi-coding-agent';
import type { Ending, PierEvent, Reply, Usage } from '../../shared/events.ts';
import { SECTIONS } from '../../shared/place.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Item } from '../../shared/transcript.ts';
import { indexOfOpenTool } from '../../shared/transcript-items.ts';
import { remarksOn } from '../companion/remarks.ts';
import { GOES_ON } from '../failover/protocol.ts';
import { cutShort, imagesOf, MAX_OUTPUT_LENGTH, outputOf, textOf } from './content.ts';
import { effectOf } from './effects.ts';
import { translateUiRequest } from './extension-ui.ts';
import { explainModelError } from './model-errors.ts';
import type { PiRecord } from './records.ts';

type Message = SessionMessageEntry['message'];
type AssistantMessage = Extract<Message, { role: 'assistant' }>;
type ShellResult = { output: string; exitCode?: number; cancelled: boolean };

/** One of the user's own commands runs at a time. */
const SHELL_ID = 'shell';

export function shellStarted(command: string, isPrivate = false): Extract<PierEvent, { type: 'tool_started' }> {
  const byUser = isPrivate ? 'private' : 'shared';
  return { type: 'tool_started', id: SHELL_ID, tool: 'bash', input: { command }, byUser };
}

export function shellFinished({ output, exitCode, cancelled }: ShellResult): PierEvent {
  const end = exitCode ? `\nCommand exited with code ${exitCode}` : '';
  return { type: 'tool_finished', id: SHELL_ID, output: outputOf(output) + end, failed: cancelled || exitCode !== 0 };
}

export function summarized({ summary, tokensBefore }: { summary: string; tokensBefore: number }): PierEvent {
  const title = `Summarized ${tokensBefore.toLocaleString('en')} tokens to make room`;
  return { type: 'summarized', title, text: cutShort(summary) };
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

/** A session file may come from anywhere, so only text is taken from it. */
function storedProblem({ code, message, hint, details, place }: Problem): Problem {
  const section = SECTIONS.find((known) => known === place?.section);
  return {
    ...{ code, message: String(message), hint: String(hint), details: details && String(details) },
    place: section && { section, id: place?.id && String(place.id) },
  };
}

/** How a turn ends if this is its last reply. pi itself reports success whatever the model answered. */
export function endingAfter(message: AssistantMessage): Ending {
  if (wasAborted(message)) return { status: 'aborted' };
  if (message.stopReason !== 'error') return { status: 'completed' };
  const { problem, error = message.errorMessage ?? '' } = remarksOn(message);
  return { status: 'failed', problem: problem ? storedProblem(problem) : explainModelError(error, modelOf(message)) };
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
    at: message.timestamp,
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
      return [
        { type: 'user', text: textOf(message.content), images: imagesOf(message.content), at: message.timestamp },
      ];
    case 'assistant': {
      const { notice } = remarksOn(message);
      const events = translateReply(message);
      return notice ? [{ type: 'notice', text: String(notice), level: 'warning' }, ...events] : events;
    }
    case 'toolResult': {
      const { toolCallId: id, content, isError: failed, details, durationMs } = message;
      const { patch: diff } = (details ?? {}) as { patch?: unknown };
      const patch = typeof diff === 'string' && diff.length <= MAX_OUTPUT_LENGTH ? diff : undefined;
      return [
        { type: 'tool_finished', id, output: outputOf(content), failed, patch, images: imagesOf(content), durationMs },
      ];
    }
    case 'bashExecution':
      return [shellStarted(message.command, message.excludeFromContext), shellFinished(message)];
    case 'custom':
      return message.display ? [{ type: 'aside', title: message.customType, text: outputOf(message.content) }] : [];
    default:
      return [];
  }
}

function translateCompaction({
  result,
  errorMessage,
  reason,
}: Extract<PiRecord, { type: 'compaction_end' }>): PierEvent[] {
  if (result)
    return [summarized(result), ...(result.usage ? [{ type: 'usage' as const, usage: usageOf(result.usage) }] : [])];
  // One that the user asked for fails its turn instead.
  return errorMessage && reason !== 'manual' ? [{ type: 'notice', text: errorMessage, level: 'error' }] : [];
}

/** `items` is what is shown so far, which need not be sent again. */
export function translateRecord(record: PiRecord, items: Item[], receiptTools: string[] = []): PierEvent[] {
  switch (record.type) {
    case 'message_end':
      return translateMessage(record.message);
    case 'message_update': {
      const update = record.assistantMessageEvent;
      if (update.type === 'text_delta') return [{ type: 'text', delta: update.delta }];
      return update.type === 'thinking_delta' ? [{ type: 'thinking', delta: update.delta }] : [];
    }
    case 'tool_execution_update': {
      const output = outputOf(record.partialResult?.content);
      const shown = items[indexOfOpenTool(items, record.toolCallId)];
      return shown?.kind === 'tool' && shown.output !== output ? [{ type: 'tool_output', id: shown.id, output }] : [];
    }
    case 'tool_execution_end': {
      const ended = record.isError ? 'failed' : 'done';
      const effect = effectOf(record, receiptTools);
      const output = outputOf(record.result?.content);
      return [{ type: 'tool_output', id: record.toolCallId, output, ended }, ...(effect ? [effect] : [])];
    }
    case 'auto_retry_start': {
      const { attempt, maxAttempts, errorMessage: reason, delayMs } = record;
      if (reason === GOES_ON) return []; // The failed message has said which model comes next.
      return [{ type: 'retry', attempt, maxAttempts, reason, at: Date.now() + delayMs }];
    }
    case 'compaction_start':
      return [{ type: 'compacting', isOn: true }];
    case 'compaction_end':
      return [{ type: 'compacting', isOn: false }, ...translateCompaction(record)];
    case 'extension_error':
      return [{ type: 'notice', text: `${record.extensionPath}: ${record.error}`, level: 'error' }];
    case 'extension_ui_request':
      return translateUiRequest(record);
    default:
      return [];
  }
}
