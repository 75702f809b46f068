import { z } from 'zod';
import type { ConversationUpdate } from '../conversation.ts';
import { nameSchema } from '../name.ts';
import { modelSchema, permissionsSchema } from '../profile.ts';
import type { Prompt, SlashCommand } from '../prompt.ts';
import { draftSchema, promptSchema } from '../prompt-schema.ts';
import { THINKING_LEVELS } from '../thinking.ts';
import type { Page } from '../transcript.ts';
import { method } from './method.ts';

const conversation = z.object({ conversation: nameSchema });
const queued = conversation.extend({ id: z.string() });

export const choicesSchema = z
  .object({ model: modelSchema, thinking: z.enum(THINKING_LEVELS), permissions: permissionsSchema })
  .partial();

export const conversationMethods = {
  'conversations.follow': method<void, ConversationUpdate>()('windows', conversation),
  'conversations.earlier': method<Page>()(
    'windows',
    conversation.extend({ before: z.object({ offset: z.number().int().min(0), entry: z.string().optional() }) }),
  ),
  'conversations.prompt': method()('windows', conversation.extend({ prompt: promptSchema, steers: z.boolean() })),
  'conversations.configure': method()('windows', conversation.extend(choicesSchema.shape)),
  /** Only one window gets them, however many show the conversation. */
  'conversations.takeUnanswered': method<Prompt[]>()('windows', conversation),
  'conversations.stop': method()('windows', conversation),

  /** Nothing if it has been sent meanwhile. */
  'queue.take': method<Prompt | undefined>()('windows', queued),
  'queue.steer': method()('windows', queued.extend({ steers: z.boolean() })),
  'questions.answer': method()('windows', queued.extend({ answer: z.union([z.string(), z.boolean()]).optional() })),

  /** A box is a conversation's id, or the quick prompt's own. */
  'drafts.read': method<Prompt>()('windows', z.object({ box: nameSchema })),
  /** What is left out stays as it is, so that typing does not send the attachments again. */
  'drafts.write': method()(
    'windows',
    z.object({ box: nameSchema, text: z.string(), attached: draftSchema.omit({ text: true }).optional() }),
  ),
  /** Moves what is typed in the quick prompt to its conversation's own box. */
  'drafts.handOver': method()('windows', conversation),

  /** Whether a window may scale images down for this choice, as pi would. */
  'images.mayScale': method<boolean>()(
    'windows',
    z.object({ profile: nameSchema, model: z.string(), cwd: z.string() }),
  ),

  'completions.commands': method<SlashCommand[]>()('windows', conversation.partial()),
  'completions.files': method<string[]>()('windows', z.object({ cwd: z.string(), query: z.string().max(500) })),
};
