import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseRules, type Rule } from '../../shared/rules.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { type GateRequest, WRITING_TOOLS } from '../companion/protocol.ts';
import { isWithin } from '../platform/paths.ts';
import { commandsOf, covers, coversCommand } from './coverage.ts';
import type { Bounds } from './decision.ts';

/**
 * The only beginnings that are offered with any arguments. A list of interpreters and wrappers to leave out could never
 * be complete.
 */
const SAFE_BEGINNING =
  /^(git (status|diff|log|show|blame|add|commit|ls-files|rev-parse)|(npm|pnpm|yarn) (test|run \w[\w:-]*)|cargo (build|check|test|clippy|fmt)|go (build|test|vet)|pytest|tsc|ls|wc)(?= |$)/;

/** By name, a rule for this would allow every command. */
const OTHER_SHELL = 'powershell';

function commandOffers(commands: string[][]): string[][] {
  const exact = commands.map(joinWords);
  const open = exact.map((command) => SAFE_BEGINNING.exec(command)?.[0].concat(' *') ?? command);
  return [exact, open].map((offer) => offer.map((command) => `bash(${command})`));
}

/** Paths are absolute, so that a rule made in one project does not reach into the next. */
function pathOffers(tool: string, path: string, home: string = homedir()): string[][] {
  const family = WRITING_TOOLS.includes(tool) ? 'write' : 'read';
  const takesFile = family === 'write' || tool === 'read';
  const folder = takesFile ? dirname(path) : path;
  const exact = [`${takesFile ? family : tool}(${path})`];
  return isWithin(folder, home) ? [exact] : [exact, [`${family}(${join(folder, '**')})`]];
}

function candidates(request: GateRequest, present: Rule[], bounds: Bounds): string[][] {
  const { tool, target } = request;
  if (target) return target.path.includes('*') ? [] : pathOffers(tool, target.path, bounds.host?.home);
  if (tool !== 'bash') return tool === OTHER_SHELL || tool.includes('*') ? [] : [[tool]];
  const commands = commandsOf(request, bounds) ?? [];
  return commandOffers(commands.filter((words) => !present.some((rule) => coversCommand(rule, words, bounds.cwd))));
}

/** Sets of rules that would let a call pass, given those that are present, from the narrowest to the widest. */
export function offersFor(request: GateRequest, present: Rule[], bounds: Bounds): string[][] {
  const offers = candidates(request, present, bounds)
    .map((offer) => [...new Set(offer)])
    .filter((offer) => offer.every((rule) => revealHidden(rule) === rule && !rule.includes('\n')))
    .filter((offer) => covers([...present, ...parseRules(offer).rules], request, bounds));
  return offers.filter((offer, index) => String(offer) !== String(offers[index - 1]));
}
