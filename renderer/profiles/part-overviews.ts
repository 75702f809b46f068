import { type ProfileView, TOOLS } from '../../shared/profile.ts';
import type { ListedPart } from '../../shared/profile-parts.ts';
import { counted } from '../../shared/text.ts';

interface Overview {
  purpose: string;
  /** How the profile has it set, in a word or two. */
  state?(profile: ProfileView): string;
}

const howMany = ({ length }: unknown[], noun: string): string => (length > 0 ? counted(length, noun) : 'None');
const onOrOff = (setting: unknown): string => (setting ? 'On' : 'Off');

export const OVERVIEWS: Record<ListedPart, Overview> = {
  'Built-in tools': {
    purpose: 'pi’s own tools for files and the shell.',
    state: ({ tools }) => (tools.length === TOOLS.length ? 'All' : tools.join(', ') || 'None'),
  },
  'MCP servers': {
    purpose: 'More tools, from a web service or a program.',
    state: ({ mcp }) => howMany(mcp, 'server'),
  },
  Extensions: {
    purpose: 'pi packages, extensions, skills and prompt templates.',
    state: ({ follow_pi, packages, extensions, skills, prompts }) =>
      follow_pi ? 'Follows your pi' : howMany([packages, extensions, skills, prompts].flat(), 'item'),
  },
  'HTTP tools': {
    purpose: 'Calls to your own backend, with no code.',
    state: ({ http_tools }) => howMany(http_tools, 'tool'),
  },
  Budget: {
    purpose: 'What it may spend in a day and in a run.',
    state: ({ budget }) => howMany(Object.values(budget ?? {}), 'limit'),
  },
  'Time limit': {
    purpose: 'How long a turn may take.',
    state: ({ timeout_seconds }) => (timeout_seconds ? counted(timeout_seconds, 'second') : 'None'),
  },
  Sandbox: { purpose: 'Where its commands may write and connect.', state: ({ sandbox }) => onOrOff(sandbox) },
  Guard: { purpose: 'Narrows it to the tools and folders that you name.', state: ({ guard }) => onOrOff(guard) },
  Models: {
    purpose: 'Fallbacks, the cycling list and the gateways that it may use.',
    state: ({ fallback_models }) => (fallback_models.length > 0 ? howMany(fallback_models, 'fallback') : 'No fallback'),
  },
  'Sign-ins': {
    purpose: 'The subscriptions that it uses.',
    state: ({ logins }) => (logins === 'own' ? 'Its own' : 'Shared'),
  },
  Host: { purpose: 'The machine on which pi and its tools run.', state: ({ ssh }) => ssh?.host ?? 'This machine' },
  Variables: {
    purpose: 'What pi gets in its environment.',
    state: ({ env, pass_env }) => howMany([...env, ...pass_env], 'variable'),
  },
  Arguments: { purpose: 'More for pi’s command line.', state: ({ args }) => args.join(' ') || 'None' },
  Tasks: {
    purpose: 'Actions for the tray, and named conversations.',
    state: ({ actions }) => howMany(actions, 'action'),
  },
  'What will run': { purpose: 'The exact command, environment and generated files.' },
};
