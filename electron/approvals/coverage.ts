import { relative, resolve } from 'node:path';
import { plainCommands } from '../../shared/plain-commands.ts';
import { namesCodeFolder, type Rule } from '../../shared/rules.ts';
import { type GateRequest, READING_TOOLS } from '../companion/protocol.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import { type Bounds, isPiersOwn, isProtected } from './decision.ts';

/** Options with which everyday tools write a file, or run a program or code, that the command itself names. */
const POTENT_OPTION =
  /^--?([\w-]*(output|out-?(dir|file)|exec|options|shell|config|pack|ldflags|tool|plugin|eval|require|import)|o)(=|$)/i;

/** Any word may be a path, whole or as an option's value. */
function pathsIn(word: string, cwd: string): string[] {
  return [word, word.replace(/^[^=]*=|^-\w+/, '')].map((path) => resolve(cwd, path));
}

/** What a rule means depends on where its command runs. */
function leavesTheFolder([program, ...rest]: string[], cwd: string): boolean {
  if (!/^(cd|pushd|popd)$/.test(program ?? '')) return false;
  const [folder = '-'] = rest;
  return rest.length > 1 || /^[-+]/.test(folder) || !isWithin(cwd, resolve(cwd, folder));
}

/** The commands of a shell call, if rules can speak for them. */
export function commandsOf({ input: { command } }: GateRequest, bounds: Bounds): string[][] | undefined {
  const commands = typeof command === 'string' ? plainCommands(command) : undefined;
  const isProtectedWord = (word: string): boolean =>
    namesCodeFolder(word) || pathsIn(word, bounds.cwd).some((path) => isPiersOwn(path, bounds));
  const isInDoubt = (words: string[]): boolean => words.some(isProtectedWord) || leavesTheFolder(words, bounds.cwd);
  return commands?.some(isInDoubt) ? undefined : commands;
}

/** A `*` stands only for words that stay in the folder and ask for nothing potent. */
export function coversCommand(rule: Rule, words: string[], cwd: string): boolean {
  if (rule.kind !== 'command' || !rule.words.every((word, index) => word === words[index])) return false;
  const isTame = (word: string): boolean =>
    !POTENT_OPTION.test(word) && pathsIn(word, cwd).every((path) => isWithin(cwd, path));
  return words.slice(rule.words.length).every((word) => rule.isOpen && isTame(word));
}

/** Links in a rule's path are not followed, or a link in a project could make `src/**` lead anywhere. */
function coversPath(rule: Rule, tool: string, path: string, { cwd, host }: Bounds): boolean {
  if (rule.kind !== 'path') return false;
  const isItsTool =
    rule.tool === tool ||
    (rule.tool === 'write' && tool === 'edit') ||
    (rule.tool === 'read' && rule.isOpen && READING_TOOLS.includes(tool));
  const allowed = resolve(cwd, expandTilde(rule.path, host?.home));
  return isItsTool && (rule.isOpen ? isWithin(allowed, path) : relative(allowed, path) === '');
}

function coversTool(rule: Rule, tool: string): boolean {
  return rule.kind === 'tool' && (rule.isOpen ? tool.startsWith(rule.name) : tool === rule.name);
}

/** Whether the rules let a call pass. */
export function covers(rules: Rule[], request: GateRequest, bounds: Bounds): boolean {
  const { tool, target } = request;
  if (rules.length === 0 || isProtected(request, bounds)) return false;
  if (target) return rules.some((rule) => coversPath(rule, tool, target.path, bounds));
  if (tool !== 'bash') return rules.some((rule) => coversTool(rule, tool));
  return (
    commandsOf(request, bounds)?.every((words) => rules.some((rule) => coversCommand(rule, words, bounds.cwd))) ?? false
  );
}
