import { describeCall, describeChange } from '../../../shared/tool-text.ts';
import { outputOf } from '../../rpc/content.ts';
import type { Message } from '../messages.ts';
import type { TreeNode } from '../session-tree.ts';

export type Part =
  | { kind: 'speaker'; name: string }
  | { kind: 'prompt' | 'reply'; text: string }
  /** Thinking, a summary or a tool call: what a reader may skip. */
  | { kind: 'aside'; label: string; texts: string[] }
  | { kind: 'image'; url: string };

export interface Exported {
  title: string;
  /** Its folder and date. */
  about: string;
  parts: Part[];
}

function imagesOf({ images }: Message): Part[] {
  return images
    .map(({ mimeType, data }) => ({ kind: 'image' as const, url: `data:${mimeType};base64,${data}` }))
    .filter(({ url }) => /^data:image\/(png|jpeg|gif|webp);base64,[\w+/=]+$/.test(url));
}

/** A branch as a reader follows it, with each result under its call. */
export function partsOf(branch: TreeNode[]): Part[] {
  const parts: Part[] = [];
  let waiting: { id: string; aside: Extract<Part, { kind: 'aside' }> }[] = [];
  let speaker = '';
  const turnTo = (name: string): void => {
    if (speaker !== name) parts.push({ kind: 'speaker', name });
    speaker = name;
  };
  for (const { entry, message } of branch) {
    if (typeof entry.summary === 'string') parts.push({ kind: 'aside', label: 'Summary', texts: [entry.summary] });
    if (message?.role === 'user') {
      turnTo('You');
      parts.push({ kind: 'prompt', text: message.text }, ...imagesOf(message));
    } else if (message?.role === 'bashExecution') {
      turnTo('You');
      parts.push({ kind: 'aside', label: `Run ${message.command}`, texts: [outputOf(message.text)] });
    } else if (message?.role === 'assistant' && !message.failed) {
      turnTo('pi');
      if (message.thinking) parts.push({ kind: 'aside', label: 'Thinking', texts: [message.thinking] });
      if (message.text) parts.push({ kind: 'reply', text: message.text });
      waiting = message.calls.map((call) => {
        const { verb, subject } = describeCall(call);
        const change = describeChange(call).map(({ text }) => text);
        const texts = change.length > 0 ? [change.join('\n')] : [];
        return { id: call.id, aside: { kind: 'aside', label: `${verb} ${subject}`, texts } };
      });
      parts.push(...waiting.map(({ aside }) => aside));
    } else if (message?.role === 'toolResult') {
      const call = waiting.find(({ id }) => id === message.callId);
      waiting = waiting.filter((other) => other !== call);
      call?.aside.texts.push(`${message.failed ? 'Failed: ' : ''}${outputOf(message.text)}`);
      parts.push(...imagesOf(message));
    }
  }
  return parts;
}
