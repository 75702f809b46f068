import { pier } from '../pier.ts';
import { search } from '../ui/search.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { mention } from './attach.ts';
import { BUILT_IN_COMMANDS, type Surface } from './built-in-commands.ts';

export interface Completion {
  label: string;
  detail?: string;
  /** The text before the cursor, once it is chosen. */
  completed: string;
}

/** What can follow the `/` that starts a prompt, or the `@` before the cursor. */
export function useCompletions(beforeCursor: string, { conversation, target }: Surface): Completion[] {
  const command = /^\/([^\s/]*)$/.exec(beforeCursor)?.[1];
  const file = /(?:^|\s)@([^\s@]{0,200})$/.exec(beforeCursor.slice(-202))?.[1];
  const isCommand = command !== undefined;

  const { value: commands = [] } = useAnswer(
    async (signal) =>
      isCommand ? pier.call('completions.commands', { conversation: conversation?.id }, { signal }) : [],
    isCommand,
  );
  const { value: paths = [] } = useAnswer(
    async (signal) =>
      file === undefined ? [] : pier.call('completions.files', { cwd: target.cwd, query: file }, { signal }),
    file,
  );

  if (file !== undefined) {
    const start = beforeCursor.slice(0, -file.length - 1);
    const stillMatching = paths.filter((path) => path.toLowerCase().includes(file.toLowerCase()));
    return stillMatching.map((path) => ({ label: path, completed: `${start}${mention(path)} ` }));
  }
  if (!isCommand) return [];
  const offered = [
    ...[...BUILT_IN_COMMANDS].flatMap(([name, { description }]) => (description ? [{ name, description }] : [])),
    ...commands.filter(({ name }) => !BUILT_IN_COMMANDS.has(name)),
  ];
  // By name alone: Enter chooses the first match, and a word of a description is no reason to run a command.
  const matches = search(
    offered.map((one) => ({ label: one.name, one })),
    command,
  );
  return matches.map(({ one }) => ({ label: `/${one.name}`, detail: one.description, completed: `/${one.name} ` }));
}
