import { type AndOr, type Command, type PipelineNode, parse, type Word } from 'unbash';
import { revealHidden } from './tool-text.ts';

/** Parsing is synchronous, and nobody writes a rule for a longer command. */
const MAX_LENGTH = 4000;

/** Characters that mean nothing to the shell, escaped ones, and quotes within which nothing expands. */
const LITERAL = /^(?:[\p{L}\p{M}\p{N}_@%+=:,./^-]|(?<=[^=:])~|\\[ -~]|'[^']*'|"(?:[^"$`\\]|\\[ -~])*")+$/u;
const SEPARATORS = /^[ \t\n;&|]*$/;

/** These change what later commands mean, or run a substitution that stands within quotes. */
const ALTERS_THE_SHELL =
  /^(alias|bind|builtin|command|compgen|complete|declare|enable|eval|exec|export|fc|getopts|hash|jobs|let|local|mapfile|read|readarray|readonly|set|shopt|trap|typeset|unset|wait)$/;
/** So do these, given `-v`. */
const TAKES_A_VARIABLE = /^(printf|test|\[)$/;
/** What is piped into these is code, which no rule has seen. */
const RUNS_ITS_INPUT =
  /(^|\/)((a|ba|c|da|fi|k|tc|z)?sh|pwsh|python|node|deno|bun|perl|ruby|php|lua|osascript|xargs|parallel|env|sudo|doas|su|ssh|nice|nohup|timeout|busybox|source|\.)[\d.]*$/;

function simpleCommands(node: PipelineNode | AndOr, isPipedInto = false): (Command | undefined)[] {
  if (node.type === 'AndOr') return node.commands.flatMap((part) => simpleCommands(part));
  if (node.type === 'Pipeline' && node.prefixes.length === 0 && !node.operators.includes('|&'))
    return node.commands.flatMap((part, index) => simpleCommands(part, index > 0));
  return [node.type === 'Command' && !(isPipedInto && RUNS_ITS_INPUT.test(node.name?.value ?? '')) ? node : undefined];
}

function literalWords(command: Command | undefined): Word[] | undefined {
  if (!command?.name || command.prefix.length > 0) return undefined;
  const program = command.name.value;
  const words = [command.name, ...command.suffix];
  if (!words.every((word): word is Word => word.type === 'Word' && LITERAL.test(word.text))) return undefined;
  const setsVariable = TAKES_A_VARIABLE.test(program) && words.some(({ value }) => value.startsWith('-v'));
  return setsVariable || ALTERS_THE_SHELL.test(program) ? undefined : words;
}

/**
 * The words of each command that bash would run for this text, if its text alone settles them: literal words, joined
 * by `;`, `&&`, `||`, `|` or line ends. For anything else there is no answer.
 */
export function plainCommands(text: string): string[][] | undefined {
  if (text.length > MAX_LENGTH || revealHidden(text) !== text) return undefined;
  const script = parse(text);
  if (script.errors?.length || script.commands.some(({ background }) => background)) return undefined;
  const commands = script.commands.flatMap(({ command }) => simpleCommands(command)).map(literalWords);
  if (commands.length === 0 || !commands.every((words) => words !== undefined)) return undefined;

  // The parser is tolerant, so make sure that it passed over nothing.
  const words = commands.flat();
  const gaps = [...words, undefined].map((word, index) => text.slice(words[index - 1]?.end ?? 0, word?.pos));
  if (!gaps.every((gap) => SEPARATORS.test(gap))) return undefined;
  return commands.map((command) => command.map(({ value }) => value));
}
