import type { Target } from '../../shared/conversation.ts';
import { IMAGE_TYPES } from '../../shared/image-types.ts';
import { PierError } from '../../shared/problem.ts';
import {
  habitIn,
  isCommand,
  MAX_ATTACHMENTS,
  MAX_FILE_KB,
  MAX_IMAGE_MB,
  type Prompt,
  textPrompt,
} from '../../shared/prompt.ts';
import { pier } from '../pier.ts';
import { scaledImage } from './scale-image.ts';

type Recipient = Target & { seesImages: boolean };

function refuse(message: string, hint: string): never {
  throw new PierError({ code: 'invalid', message, hint });
}

export function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = (): void => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Nothing for a folder, or for what is not text. */
async function textOf(file: File): Promise<string | undefined> {
  const text = file.size <= MAX_FILE_KB * 1024 ? await file.text().catch(() => undefined) : undefined;
  return text && !/[\0\uFFFD]/.test(text) ? text : undefined;
}

/** An image or a small text goes with the prompt. Anything else is named by its path, for pi's tools to open. */
async function promptFrom(file: File, { seesImages, ...target }: Recipient): Promise<Prompt> {
  if (IMAGE_TYPES.includes(file.type)) {
    if (!seesImages) refuse('This model cannot see images.', 'Choose another, or tick “Image” among its inputs.');
    if (file.size > MAX_IMAGE_MB * 1024 * 1024) refuse(`${file.name} is over ${MAX_IMAGE_MB} MB.`, 'Scale it down.');
    const image = await scaledImage(file, () => pier.call('images.mayScale', target));
    return { ...textPrompt(''), images: [{ mimeType: image.type, data: await base64Of(image) }] };
  }
  const path = window.pathOfFile(file);
  const text = await textOf(file);
  if (text) return { ...textPrompt(''), files: [{ name: path || file.name, text }] };
  if (!path)
    refuse(`${file.name} is neither an image nor a text of up to ${MAX_FILE_KB} KB.`, 'Save it, and drop the file.');
  return textPrompt(mention(path));
}

/** pi would split a file's text into a template's arguments, and a habit sends nothing to the model. */
export function requireRoomForAttachments(prompt: Prompt): void {
  if (habitIn(prompt.text) ? prompt.images.length + prompt.files.length : isCommand(prompt) && prompt.files.length)
    refuse('That command cannot take what is attached.', 'Remove it, or name the file with an @.');
}

export function mention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}

export async function readAttachments(files: File[], draft: Prompt, recipient: Recipient): Promise<Prompt[]> {
  if (draft.images.length + draft.files.length + files.length > MAX_ATTACHMENTS)
    refuse(`A prompt takes up to ${MAX_ATTACHMENTS} attachments.`, 'Drop their folder instead.');
  return Promise.all(files.map((file) => promptFrom(file, recipient)));
}
