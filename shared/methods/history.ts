import { z } from 'zod';
import type { ConversationSummary } from '../conversation.ts';
import {
  type Continuation,
  EXPORT_FORMATS,
  type Findings,
  type Found,
  MAX_QUERY_LENGTH,
  type TreeRow,
} from '../history.ts';
import { nameSchema } from '../name.ts';
import { method } from './method.ts';

const conversation = z.object({ conversation: nameSchema });
const entry = z.object({ entry: z.string() });
const message = z.union([entry, z.object({ from: z.enum(['user', 'assistant']), at: z.number() })]);

export const historyMethods = {
  /** Reaches past the recent ones, to which the `conversations` topic keeps. */
  'history.list': method<ConversationSummary[]>()('anyone', z.object({ limit: z.int().positive().optional() })),
  'history.summary': method<ConversationSummary>()('windows', conversation),
  /** While the index is being built, each update has what was found so far. */
  'history.search': method<Found[], Findings>()(
    'anyone',
    z.object({ query: z.string().max(MAX_QUERY_LENGTH, `is longer than ${MAX_QUERY_LENGTH} characters`) }),
  ),
  /** An empty title brings back the one that it had by itself. */
  'history.rename': method()(
    'windows',
    conversation.extend({ title: z.string().trim().max(200, 'must be at most 200 characters') }),
  ),
  'history.pin': method()('windows', conversation.extend({ isPinned: z.boolean() })),
  /** Returns the token that undoes it, unless nothing had been stored yet. */
  'history.delete': method<string | undefined>()('windows', conversation),
  'history.fork': method<Continuation>()('windows', conversation.extend({ message })),
  /** Copies a session of the user's own pi into a profile. */
  'history.adopt': method<Continuation>()('windows', conversation.extend({ profile: nameSchema })),
  'history.tree': method<TreeRow[]>()('windows', conversation),
  'history.move': method<Continuation>()('windows', conversation.extend(entry.shape)),
  /** Asks where to save it, and returns the path unless the user cancelled. */
  'history.export': method<string | undefined>()('windows', conversation.extend({ format: z.enum(EXPORT_FORMATS) })),
};
