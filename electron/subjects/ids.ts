// Tells a conversation's id from a subject's name.
import { nameSchema } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import type { Conversations } from '../conversations/conversations.ts';

/** A UUID with a slip or two, or a terminal session's id. */
const WHOLE_ID = /^([\da-z]{7,9}-[\da-z]{3,5}-[\da-z]{3,5}-[\da-z]{3,5}-[\da-z]*|terminal-[\da-f]{12,})$/i;
const HEX_RUN = /^[\da-f-]{8,}$/i;

function resemblesId(text: string): boolean {
  const hexDigits = text.replace(/[^\da-f]/gi, '').length;
  return (
    (WHOLE_ID.test(text) && hexDigits >= 16 && hexDigits >= text.length - 12) || /^(?=.*-)[\da-f-]{32,}$/i.test(text)
  );
}

/** Whether it is the id of a conversation. One that only nearly is must not start another under that name. */
export async function isConversationId(conversations: Conversations, text: string): Promise<boolean> {
  if (nameSchema.safeParse(text).success && conversations.exists(text)) return true;
  const isPartOfId =
    HEX_RUN.test(text) && (await conversations.list()).some(({ id }) => id.startsWith(text.toLowerCase()));
  if (!isPartOfId && !resemblesId(text)) return false;
  throw new PierError({
    code: 'not_found',
    message: `There is no conversation “${text}”.`,
    hint: `\`pier list conversations\` shows their ids. To use this as a name, put a word before it, as in chat:${text}.`,
  });
}
