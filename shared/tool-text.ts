import type { ToolCall } from './events.ts';

const VERBS = new Map([
  ['read', 'Read'],
  ['write', 'Write'],
  ['edit', 'Edit'],
  ['bash', 'Run'],
  ['grep', 'Search'],
  ['find', 'Find'],
  ['ls', 'List'],
]);

/** The control and direction characters with which text could hide or reorder part of itself. */
const HIDDEN = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);
}

/** For a label, which has no room to spell them out. */
export function withoutHidden(text: string): string {
  return text.replace(HIDDEN, '');
}

/** What a call does and to what, uncut: the whole command or the whole path. */
export function describeCall({ tool, input }: ToolCall): { verb: string; subject: string } {
  const verb = VERBS.get(tool);
  return {
    verb: verb ?? revealHidden(tool),
    subject: revealHidden(verb ? subjectOf(tool, input) : JSON.stringify(input)),
  };
}

function subjectOf(tool: string, input: ToolCall['input']): string {
  if (tool === 'bash') return String(input.command);
  const path = String(input.path ?? './');
  if (tool === 'grep' || tool === 'find') return `${input.pattern} in ${path}`;
  return path;
}

export interface Hunk {
  sign: '+' | '-';
  /** Each line starts with the sign. */
  text: string;
}

/** The text that a write or an edit would put in or take out. */
export function describeChange({ tool, input }: ToolCall): Hunk[] {
  const hunk = (sign: Hunk['sign'], content: unknown): Hunk => {
    const lines = revealHidden(String(content ?? '').replaceAll('\r\n', '\n')).replace(/\n$/, '');
    return { sign, text: `${sign} ${lines.replaceAll('\n', `\n${sign} `)}` };
  };
  if (tool === 'write') return [hunk('+', input.content)];
  if (tool !== 'edit' || !Array.isArray(input.edits)) return [];
  return input.edits.flatMap((edit) => [hunk('-', edit?.oldText), hunk('+', edit?.newText)]);
}
