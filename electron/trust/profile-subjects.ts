import { hash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { joinWords } from '../../shared/shell-words.ts';
import type { Profile, Server } from '../profiles/profile-file.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { readCode, readProse } from './code-files.ts';
import type { Subject } from './trust.ts';

/** An extension's file or folder, or a package with the folder of its dependencies. */
export function extensionSubject(path: string, title: string = path, dependencies: string[] = []): Subject {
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
function commandSubject(title: string, text: string): Subject {
  const digest = hash('sha256', text);
  return { id: `command ${digest}`, kind: 'command', title, code: () => ({ Command: { digest, text } }) };
}

function valueCommands(entries: Record<string, string>, use: (name: string) => string): Subject[] {
  return Object.entries(entries).flatMap(([name, stored]) => {
    const value = parseStoredValue(stored);
    return value.kind === 'command' ? [commandSubject(value.command, `# Prints ${use(name)}\n${value.command}`)] : [];
  });
}

function serverSubjects({ url, command, args, env, headers, cwd, oauth }: Server): Subject[] {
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
  return [commandSubject(line, text)];
}

/** What a remote profile runs in place of ssh, or of the host's Node. */
export function hostSubjects(remote: Profile['ssh']): Subject[] {
  const { host, command, node } = remote ?? {};
  return [
    ...(command ? [commandSubject(joinWords(command), `# Reaches ${host}\n${joinWords([...command, 'sh'])}`)] : []),
    ...(node ? [commandSubject(node, `# Runs pi on ${host}\n${joinWords([node])}`)] : []),
  ];
}

/** The commands that a profile has Pier or pi run. */
export function commandSubjects({
  env,
  mcp,
  http_tools,
  ssh,
}: Pick<Profile, 'env' | 'mcp' | 'http_tools' | 'ssh'>): Subject[] {
  const servers = Object.values(mcp).filter(({ enabled }) => enabled);
  const forTools = Object.values(http_tools).flatMap(({ url, headers }) =>
    valueCommands(headers, (name) => `${name}, for ${new URL(url).origin}`),
  );
  return [
    ...valueCommands(env, (name) => `${name}, for the agent`),
    ...servers.flatMap(serverSubjects),
    ...forTools,
    ...hostSubjects(ssh),
  ];
}
