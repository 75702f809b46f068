import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { isCredentialName } from '../../shared/credentials.ts';
import { type Fields, fieldsOf } from '../../shared/fields.ts';
import { readText } from '../home/files.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import { isScript } from './code-files.ts';
import { modulesAt } from './imports.ts';

/** A server writes to these as it runs. */
const STORE = /\.(db|sqlite3?|duckdb|log|jsonl)$/i;

const textsOf = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

/** An argument may be a path with spaces in it, `--flag=path`, or a whole line for a shell. */
const wordsOf = (texts: string[]): string[] =>
  texts.flatMap((text) => [...new Set([text, ...text.split(/[\s"'`=;&|()<>!]+/)])]).filter(Boolean);

const filesAt = (folder: string, word: string): string[] => modulesAt(resolve(folder, expandTilde(word)));

/** Any script, and any other file of the project's but a store or a key. Pier keeps a copy of what it follows. */
function filesNamedBy(line: string[], folder: string, project: string): string[] {
  return wordsOf(line).flatMap((word, index, words) => {
    const previous = words[index - 1] ?? '';
    const isData = STORE.test(word) || (previous.startsWith('-') && isCredentialName(previous));
    return filesAt(folder, word).filter((path) => isScript(path) || (!isData && isWithin(project, path)));
  });
}

/** The files that the commands in a project's mcp.json and settings.json name. */
export function commandFiles(cwd: string): string[] {
  const read = (name: string): Fields => {
    const [path] = filesAt(join(cwd, '.pi'), name);
    return fieldsOf(path && parse(readText(path) ?? ''));
  };
  const { shellPath, shellCommandPrefix, npmCommand } = read('settings.json');
  const servers = Object.values(fieldsOf(read('mcp.json').mcpServers)).map(fieldsOf);
  return [
    ...filesNamedBy(textsOf(shellPath, shellCommandPrefix, npmCommand), cwd, cwd),
    ...servers.flatMap((server) => {
      const folder = resolve(cwd, expandTilde(textsOf(server.cwd)[0] ?? '.'));
      // A value may be a command, or load one, as NODE_OPTIONS does.
      const values = textsOf(...[server.env, server.headers, server.oauth].map((map) => Object.values(fieldsOf(map))));
      const scripts = wordsOf(values).flatMap((word) => [...filesAt(folder, word), ...filesAt(cwd, word)]);
      return [...filesNamedBy(textsOf(server.command, server.args), folder, cwd), ...scripts.filter(isScript)];
    }),
  ];
}
