import { hash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { joinWords } from '../../shared/shell-words.ts';
import type { Profile, Server } from '../profiles/profile-file.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { readCode, readProse } from './code-files.ts';
import type { Reviewable } from './trust.ts';

/** An extension's file or folder, or a package with the folder of its dependencies. */
export function reviewableExtension(path: string, title: string = path, dependencies: string[] = []): Reviewable {
  const id = realpathSync.native(path);
  const base = statSync(id).isDirectory() ? id : dirname(id);
  return {
    id,
    kind: 'extension',
    title,
    code: () => readCode(base, [id], dependencies),
    prose: () => readProse(base, [id]),
  };
}

/** It is known by its text, so a changed command is a new one. */
function reviewableCommand(title: string, text: string): Reviewable {
  const digest = hash('sha256', text);
  return { id: `command ${digest}`, kind: 'command', title, code: () => ({ Command: { digest, text } }) };
}

function valueCommands(entries: Record<string, string>, use: (name: string) => string): Reviewable[] {
  return Object.entries(entries).flatMap(([name, stored]) => {
    const value = parseStoredValue(stored);
    return value.kind === 'command'
      ? [reviewableCommand(value.command, `# Prints ${use(name)}\n${value.command}`)]
      : [];
  });
}

function serverCommands({ url, command, args, env, headers, cwd, oauth }: Server): Reviewable[] {
  if (url) {
    // pi itself would run a command that stands for an OAuth client's secret.
    const clientSecret = { secret: String((oauth as { clientSecret?: unknown } | undefined)?.clientSecret) };
    return valueCommands({ ...headers, ...clientSecret }, (name) => `${name}, for ${new URL(url).origin}`);
  }
  // A variable such as NODE_OPTIONS can make a harmless command run anything.
  const variables = Object.entries(env).map(([name, value]) =>
    parseStoredValue(value).kind === 'keychain' ? `${name}=[secret]` : `${name}=${joinWords([value])}`,
  );
  const line = joinWords([command ?? '', ...args]);
  const text = [...(cwd ? [`cd ${joinWords([cwd])}`] : []), ...variables, line].join('\n');
  return [reviewableCommand(line, text)];
}

/** What a remote profile runs in place of ssh, or of the host's Node. */
export function hostCommands(remote: Profile['ssh']): Reviewable[] {
  const { host, command, node } = remote ?? {};
  return [
    ...(command ? [reviewableCommand(joinWords(command), `# Reaches ${host}\n${joinWords([...command, 'sh'])}`)] : []),
    ...(node ? [reviewableCommand(node, `# Runs pi on ${host}\n${joinWords([node])}`)] : []),
  ];
}

/** The commands that a profile has Pier or pi run. */
export function profileCommands({
  env,
  mcp,
  http_tools,
  ssh,
}: Pick<Profile, 'env' | 'mcp' | 'http_tools' | 'ssh'>): Reviewable[] {
  const servers = Object.values(mcp).filter(({ enabled }) => enabled);
  const forTools = Object.values(http_tools).flatMap(({ url, headers }) =>
    valueCommands(headers, (name) => `${name}, for ${new URL(url).origin}`),
  );
  return [
    ...valueCommands(env, (name) => `${name}, for the agent`),
    ...servers.flatMap(serverCommands),
    ...forTools,
    ...hostCommands(ssh),
  ];
}
