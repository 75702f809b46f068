import { stripVTControlCharacters } from 'node:util';
import { IMAGE_TYPES } from '../../shared/image-types.ts';
import type { Image } from '../../shared/prompt.ts';

export type Content = string | { type: string; text?: string; thinking?: string; data?: string; mimeType?: string }[];

/** pi cuts its own tools' output at 50 KB, but not that of other tools. */
export const MAX_OUTPUT_LENGTH = 100_000;

export function textOf(content: Content | undefined, kind: 'text' | 'thinking' = 'text'): string {
  return typeof content === 'string' ? content : (content ?? []).map((block) => block[kind] ?? '').join('');
}

export function cutShort(text: string): string {
  return text.length > MAX_OUTPUT_LENGTH ? `${text.slice(0, MAX_OUTPUT_LENGTH)}\n[cut short]` : text;
}

export function outputOf(content: Content | undefined): string {
  return stripVTControlCharacters(cutShort(textOf(content)));
}

export function imagesOf(content: Content | undefined): Image[] | undefined {
  const images = (Array.isArray(content) ? content : []).flatMap(({ data, mimeType = '' }) =>
    data && IMAGE_TYPES.includes(mimeType) ? [{ data, mimeType }] : [],
  );
  return images.length > 0 ? images : undefined;
}
