import { plainCommands } from './plain-commands.ts';
import { TOOLS } from './profile.ts';

/** One entry of a profile's `allow`. An open one also covers what follows: more words, a folder's content, a name's end. */
export type Rule =
  | { kind: 'command'; words: string[]; isOpen: boolean }
  | { kind: 'path'; tool: string; path: string; isOpen: boolean }
  | { kind: 'tool'; name: string; isOpen: boolean };

/** What is wrong with a rule, worded to follow it. */
type Fault = string;

/**
 * Files in these run as code later, as git hooks and pi extensions. In a command, a path may be joined to an option.
 * Windows also reads `.pi.` and `.pi::$INDEX_ALLOCATION` as `.pi`.
 */
const CODE_FOLDER = /(^|[\\/=:,]|^-\w+)\.(git|pi)[. ]*([\\/]|:[:$]|$)/i;
const NEVER_COVERED: Fault = 'names .git or .pi, which no rule opens';

export function namesCodeFolder(text: string): boolean {
  return CODE_FOLDER.test(text);
}

function commandRule(text: string): Rule | Fault {
  const isOpen = text.endsWith(' *');
  const [words, ...others] = plainCommands(isOpen ? text.slice(0, -2) : text) ?? [];
  if (!words || others.length > 0 || (!isOpen && words.at(-1)?.endsWith(':*')))
    return 'must hold one command of plain words, which may end in “ *”';
  return words.some(namesCodeFolder) ? NEVER_COVERED : { kind: 'command', words, isOpen };
}

function pathRule(tool: string, text: string): Rule | Fault {
  const isOpen = /(^|[\\/])\*\*$/.test(text);
  const path = isOpen ? text.slice(0, -2) : text;
  if (path.includes('*') || (!isOpen && /(^|[\\/])$/.test(path))) return 'must hold a file, or a folder and then “/**”';
  return /^(write|edit)$/.test(tool) && namesCodeFolder(path) ? NEVER_COVERED : { kind: 'path', tool, path, isOpen };
}

function parseRule(text: string): Rule | Fault {
  const [, name, star, subject] = /^([\w.-]+)(?:(\*)|\((.*)\))?$/s.exec(text) ?? [];
  if (!name) return 'must be written like bash(git status), write(src/**) or a tool’s name';
  const own = TOOLS.find((tool) => tool === name.toLowerCase());
  if (own && own !== name) return `must start with “${own}”, in lower case`;
  if (subject !== undefined) {
    if (!own) return `cannot have brackets, which are for ${TOOLS.join(', ')}`;
    return own === 'bash' ? commandRule(subject) : pathRule(own, subject);
  }
  if (own) return `must say what it allows, as in ${own}(${own === 'bash' ? 'git status' : 'src/**'})`;
  if (star && !/^mcp__|[^_]_$/.test(name))
    return 'cannot end in “*”, which is for MCP tools, as in mcp__docs__* or, if the server is bridged, docs_*';
  return { kind: 'tool', name, isOpen: star !== undefined };
}

/** A mistaken rule allows nothing, and costs the others nothing. Each mistake is a sentence less its full stop. */
export function parseRules(texts: string[]): { rules: Rule[]; mistakes: string[] } {
  const parsed = texts.map(parseRule);
  return {
    rules: parsed.filter((rule) => typeof rule !== 'string'),
    mistakes: parsed.flatMap((rule, index) => (typeof rule === 'string' ? [`The rule “${texts[index]}” ${rule}`] : [])),
  };
}
