import type { Choices, ConversationSnapshot, Target } from '../../shared/conversation.ts';
import type { Place } from '../../shared/place.ts';
import { PierError } from '../../shared/problem.ts';
import { lastReplyText } from '../../shared/transcript.ts';
import { startConversation } from '../manager/start-conversation.ts';
import { goTo, pier } from '../pier.ts';

/** The window in which a prompt is typed. */
export interface Surface {
  target: Target;
  conversation?: ConversationSnapshot;
  /** Opens a picker, or chooses outright what the words name. */
  pick(field: keyof Choices, words: string): void | Promise<void>;
  close(): void;
}

interface BuiltIn {
  /** One with none is not offered. */
  description?: string;
  /** One with none is left to the main process. */
  run?(surface: Surface, words: string): unknown;
}

function conversationOf({ conversation }: Surface): ConversationSnapshot {
  if (conversation) return conversation;
  throw new PierError({ code: 'invalid', message: 'That command needs a conversation.', hint: 'Send a prompt first.' });
}

const opens = (action: Place['action']) => (surface: Surface) =>
  goTo({ section: 'conversations', id: conversationOf(surface).id, action });
const shows = (section: Place['section']) => () => goTo({ section });

const TERMINAL_ONLY: BuiltIn = {
  run(): never {
    const hint = 'Open it with `pier pi`, or type /terminal in a conversation.';
    throw new PierError({ code: 'invalid', message: 'That command works only in pi’s terminal UI.', hint });
  },
};

/** Every command of pi's terminal UI, none of which may reach the model as text, and Pier's own. */
export const BUILT_IN_COMMANDS = new Map<string, BuiltIn>(
  Object.entries({
    new: { description: 'Start a new conversation', run: () => startConversation() },
    model: { description: 'Choose the model', run: (surface, words) => surface.pick('model', words) },
    thinking: { description: 'Choose the thinking level', run: (surface, words) => surface.pick('thinking', words) },
    permissions: {
      description: 'Choose what runs without asking',
      run: (surface, words) => surface.pick('permissions', words),
    },
    compact: { description: 'Summarize the conversation to make room' },
    reload: { description: 'Read skills and context files again' },
    tree: { description: 'Move to another branch', run: opens('tree') },
    fork: { description: 'Fork into a new conversation', run: opens('fork') },
    clone: { run: opens('fork') },
    name: { description: 'Rename the conversation', run: opens('rename') },
    export: { description: 'Save as HTML or Markdown', run: opens('export') },
    terminal: { description: 'Get the command that continues this in a terminal', run: opens('terminal') },
    resume: {
      description: 'Find another conversation',
      run: () => goTo({ section: 'conversations', action: 'search' }),
    },
    copy: {
      description: 'Copy the last reply',
      run: (surface) => pier.call('desktop.copy', { text: lastReplyText(conversationOf(surface).transcript.items) }),
    },
    session: { description: 'Show usage', run: shows('usage') },
    settings: { description: 'Open the settings', run: shows('settings') },
    trust: { run: shows('settings') },
    login: { run: shows('gateways') },
    logout: { run: shows('gateways') },
    changelog: { run: shows('installs') },
    'scoped-models': { run: ({ target }) => goTo({ section: 'profiles', id: target.profile }) },
    quit: { run: (surface) => surface.close() },
    hotkeys: TERMINAL_ONLY,
    import: TERMINAL_ONLY,
    share: TERMINAL_ONLY,
    bug: TERMINAL_ONLY,
  } satisfies Record<string, BuiltIn>),
);

/** What to do in place of sending this text. */
export function builtInFor(text: string, surface: Surface): (() => Promise<unknown>) | undefined {
  const [, name = '', words = ''] = /^\/(\S+)\s*(.*)$/s.exec(text.trim()) ?? [];
  const run = BUILT_IN_COMMANDS.get(name)?.run;
  return run && (async () => run(surface, words));
}
