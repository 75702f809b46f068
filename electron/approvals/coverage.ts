import { relative, resolve } from 'node:path';
import { plainCommands } from '../../shared/plain-commands.ts';
import { namesCodeFolder, type Rule } from '../../shared/rules.ts';
import { type GateRequest, READING_TOOLS } from '../companion/protocol.ts';
import { type Bounds, isGuarded, isPiersOwn } from '../conversations/permissions.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';

/** The commands of a shell call, if rules can speak for them. Any word may be a path that its program writes to. */
export function commandsOf({ input: { command } }: GateRequest, bounds: Bounds): string[][] | undefined {
  const commands = typeof command === 'string' ? plainCommands(command) : undefined;
  const isGuardedWord = (word: string): boolean =>
    namesCodeFolder(word) ||
    [word, word.replace(/^[^=]*=|^-\w+/, '')].some((path) => isPiersOwn(resolve(bounds.cwd, path), bounds));
  return commands?.flat().some(isGuardedWord) ? undefined : commands;
}

export function coversCommand(rule: Rule, words: string[]): boolean {
  if (rule.kind !== 'command' || (!rule.isOpen && rule.words.length !== words.length)) return false;
  return rule.words.every((word, index) => word === words[index]);
}

/** Links in a rule's path are not followed, or a link in a project could make `src/**` lead anywhere. */
function coversPath(rule: Rule, tool: string, path: string, cwd: string): boolean {
  if (rule.kind !== 'path') return false;
  const isItsTool =
    rule.tool === tool ||
    (rule.tool === 'write' && tool === 'edit') ||
    (rule.tool === 'read' && rule.isOpen && READING_TOOLS.includes(tool));
  const allowed = resolve(cwd, expandTilde(rule.path));
  return isItsTool && (rule.isOpen ? isWithin(allowed, path) : relative(allowed, path) === '');
}

function coversTool(rule: Rule, tool: string): boolean {
  return rule.kind === 'tool' && (rule.isOpen ? tool.startsWith(rule.name) : tool === rule.name);
}

/** Whether the rules let a call pass. */
export function covers(rules: Rule[], request: GateRequest, bounds: Bounds): boolean {
  const { tool, target } = request;
  if (rules.length === 0 || isGuarded(request, bounds)) return false;
  if (target) return rules.some((rule) => coversPath(rule, tool, target.path, bounds.cwd));
  if (tool !== 'bash') return rules.some((rule) => coversTool(rule, tool));
  return commandsOf(request, bounds)?.every((words) => rules.some((rule) => coversCommand(rule, words))) ?? false;
}
