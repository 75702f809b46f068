import { isBlank, type Prompt } from '../../shared/prompt.ts';
import { changeDraft, draftOf } from '../conversation/drafts.ts';
import type { Attempt } from '../ui/use-attempt.ts';
import { requireRoomForAttachments } from './attach.ts';
import { builtInFor, type Surface } from './built-in-commands.ts';

export interface Sender {
  /** Whose draft it sends. */
  box: string;
  surface: Surface;
  attempt: Attempt;
  send(prompt: Prompt, steers: boolean): Promise<void>;
}

/** The text leaves the box only once Pier has it, and what was typed meanwhile stays. */
export function sendDraft({ box, surface, attempt, send }: Sender, steers = false): void {
  const sent = draftOf(box);
  if (isBlank(sent)) return;
  const builtIn = builtInFor(sent.text, surface);
  attempt.run(async () => {
    if (!builtIn) requireRoomForAttachments(sent);
    await (builtIn ? builtIn() : send(sent, steers));
    changeDraft(box, ({ text, images, files }) => ({
      text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
      ...(!builtIn && {
        images: images.filter((image) => !sent.images.some(({ data }) => data === image.data)),
        files: files.filter((file) => !sent.files.some(({ name }) => name === file.name)),
      }),
    }));
  });
}
