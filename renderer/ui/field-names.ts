import type { Problem } from '../../shared/problem.ts';
import { capitalized } from '../../shared/text.ts';

const LABELS: Record<string, string> = {
  api: 'API kind',
  baseUrl: 'URL',
  compat: 'Compatibility',
  env: 'The list of variables',
  maxTokens: 'Longest reply',
  mcp: 'The list of servers',
  oauth: 'OAuth',
  thinkingLevelMap: 'Thinking levels',
};

/** What one row of a list is called. */
const ROWS: Record<string, string> = { env: 'variable', headers: 'header' };

export function labelOf(name: string): string {
  const words = name.replace(/(?<=[a-zA-Z])[A-Z](?=[a-z])/g, (start) => ` ${start.toLowerCase()}`);
  return LABELS[name] ?? capitalized(words.replace(/[_$]/g, ' ').trim());
}

/** `cost.output` is “Output under Cost”, and `env[0].name` is “The name of variable 1”. */
function describeField(path: string): string {
  // A server is edited alone, in a dialog.
  const own = path.replace(/^mcp\[\d+\]\./, '');
  const [, list = '', index, part] = /^(\w+)\[(\d+)\]\.(\w+)$/.exec(own) ?? [];
  if (ROWS[list]) return `The ${part} of ${ROWS[list]} ${Number(index) + 1}`;
  const steps = own.split('.').map((step) => labelOf(step.replace(/\[(\d+)\]/g, (_all, at) => ` ${Number(at) + 1}`)));
  return steps.toReversed().join(' under ');
}

/** For a form's problem, which starts with the contract's name for the field. */
export function inPlainWords(problem: Problem): Problem {
  if (problem.code !== 'invalid' || problem.field === undefined) return problem;
  return { ...problem, message: problem.message.replace(/^“([^”]+)”/, (_all, path) => describeField(path)) };
}
