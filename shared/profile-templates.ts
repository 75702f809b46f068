import { DEFAULT_GUARD, GUARDED_TOOLS } from './guard-defaults.ts';
import { EXAMPLE_PERSONALITY } from './personality.ts';
import type { ProfileDraft } from './profile.ts';

interface Template {
  label: string;
  summary: string;
  fields: Omit<ProfileDraft, 'name'>;
}

export const TEMPLATE_NAMES = ['coding', 'editing', 'review', 'chat', 'guarded'] as const;

export type TemplateName = (typeof TEMPLATE_NAMES)[number];

export const TEMPLATES: Record<TemplateName, Template> = {
  coding: { label: 'Coding', summary: 'All tools. Asks before it changes anything.', fields: { permissions: 'ask' } },
  editing: {
    label: 'Editing',
    summary: 'Edits files in its folder, and asks before commands.',
    fields: { permissions: 'edit' },
  },
  review: {
    label: 'Review',
    summary: 'Reads and searches, and can change nothing.',
    fields: {
      permissions: 'deny',
      tools: ['read', 'grep', 'find', 'ls'],
      instructions: 'You review code and do not change it. Put the most serious finding first, with its file and line.',
    },
  },
  chat: {
    label: 'Chat',
    summary: 'No tools, and a plain prompt in place of pi’s.',
    fields: { permissions: 'deny', tools: [], base_prompt: 'You are a helpful assistant. Answer briefly and exactly.' },
  },
  guarded: {
    label: 'Guarded',
    summary: 'A narrow agent that only reads its folder and its skills.',
    fields: { permissions: 'ask', tools: [...GUARDED_TOOLS], guard: DEFAULT_GUARD, base_prompt: EXAMPLE_PERSONALITY },
  },
};
