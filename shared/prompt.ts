import type { IMAGE_TYPES } from './image-types.ts';

export const MAX_IMAGE_MB = 20;
export const MAX_FILE_KB = 500;
export const MAX_ATTACHMENTS = 20;
/** What pi scales an image down to, unless it is told otherwise. The bytes are those of its base64. */
export const PI_IMAGE_LIMITS = { maxWidth: 2000, maxHeight: 2000, maxBytes: 4.5 * 1024 * 1024 };

export interface Image {
  mimeType: (typeof IMAGE_TYPES)[number];
  data: string;
}

/** What is in a prompt box. */
export interface Prompt {
  text: string;
  images: Image[];
  files: { name: string; text: string }[];
}

export function textPrompt(text: string): Prompt {
  return { text, images: [], files: [] };
}

export function isBlank({ text, images, files }: Prompt): boolean {
  return !/\S/.test(text) && images.length + files.length === 0;
}

/** Commands go last, or the text after a `!` would be run as a part of it. */
export function joinPrompts(prompts: Prompt[]): Prompt {
  const ordered = prompts.toSorted((a, b) => Number(isCommand(a)) - Number(isCommand(b)));
  return {
    text: ordered.flatMap(({ text }) => text || []).join('\n\n'),
    images: prompts.flatMap(({ images }) => images),
    files: prompts.flatMap(({ files }) => files),
  };
}

/** The text for the model, with files in the form that pi gives an `@file` on its command line. */
export function messageText({ text, files }: Prompt): string {
  const blocks = files.map(({ name, text }) => `<file name="${name.replace(/["\n]/g, '_')}">\n${text}\n</file>`);
  return [text || [], blocks].flat().join('\n\n');
}

/** A message as it was typed, apart from the files that were attached and the skill that pi expanded. */
export function asTyped(message: string): Omit<Prompt, 'images'> {
  const skill = /^<skill name="([^"]+)" location="[^"]+">\n/.exec(message);
  const skillEnd = skill ? message.indexOf('\n</skill>') : -1;
  const whole = skill && skillEnd > 0 ? `/skill:${skill[1]} ${message.slice(skillEnd + 9).trim()}`.trimEnd() : message;
  if (!whole.endsWith('\n</file>')) return { text: whole, files: [] };

  const [text = '', ...parts] = whole.split(/(?:^|\n\n)<file name="([^"\n]*)">\n/);
  const files = parts.flatMap((name, index) =>
    index % 2 === 0 ? [{ name, text: (parts[index + 1] ?? '').replace(/\n<\/file>$/, '') }] : [],
  );
  return { text, files };
}

export type Habit =
  { kind: 'reload' } | { kind: 'shell'; command: string; isPrivate: boolean } | { kind: 'compact'; focus: string };

/** What pi's terminal UI would do itself rather than send to the model. */
export function habitIn(text: string): Habit | undefined {
  const [, marks, command] = /^(!!?)\s*(.*)$/s.exec(text.trim()) ?? [];
  if (marks) return { kind: 'shell', command: command ?? '', isPrivate: marks === '!!' };
  if (/^\s*\/reload(\s|$)/.test(text)) return { kind: 'reload' };
  const compact = /^\/compact(?:\s+(.*))?$/s.exec(text.trim());
  return compact ? { kind: 'compact', focus: compact[1] ?? '' } : undefined;
}

export interface QueuedPrompt {
  id: string;
  prompt: Prompt;
  /** It joins the running turn before the next model request, rather than waiting for the turn's end. */
  steers: boolean;
}

/** A command runs by itself, between turns, and so cannot steer. */
export function isCommand({ text }: Prompt): boolean {
  return /^\s*(!|\/[\w-]+(\s|$))/.test(text);
}

/** What can follow a slash, besides Pier's own commands. */
export interface SlashCommand {
  name: string;
  description?: string;
}
