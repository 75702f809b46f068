import type { Prompt } from '@modelcontextprotocol/client';
import { PierError } from '../../shared/problem.ts';
import type { SlashCommand } from '../../shared/prompt.ts';
import type { Catalogue } from './catalogue.ts';

/** A word or a quoted phrase, perhaps after `name=`. */
const ARGUMENT = /^(?:([\w.-]+)=)?(?:"([^"]*)"|'([^']*)'|(\S+))(?:\s+|$)/;

export function commandName(server: string, { name }: Prompt): string {
  return `${server}:${name.replace(/\s+/g, '-')}`;
}

function usageOf({ arguments: wanted = [] }: Prompt): string {
  return wanted.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');
}

function commandOf(server: string, prompt: Prompt): SlashCommand {
  const description = [usageOf(prompt), prompt.description ?? prompt.title].filter(Boolean).join(' ');
  return { name: commandName(server, prompt), description };
}

export function commandsOf(bridges: [server: string, { catalogue: Catalogue | undefined }][]): SlashCommand[] {
  return bridges.flatMap(
    ([server, { catalogue }]) => catalogue?.prompts.map((prompt) => commandOf(server, prompt)) ?? [],
  );
}

/** Words fill the arguments in order, `name=value` fills one by name, and the last that is open takes all the rest. */
export function argumentsFor(server: string, prompt: Prompt, tail: string): Record<string, string> {
  const wanted = prompt.arguments ?? [];
  const open = wanted.map(({ name }) => name);
  const given = new Map<string, string>();
  let rest = tail.trim();
  while (rest && open.length > 0) {
    const [whole = rest, label = '', ...values] = ARGUMENT.exec(rest) ?? [];
    const isNamed = wanted.length > 1 && open.includes(label);
    const [name = ''] = open.splice(isNamed ? open.indexOf(label) : 0, 1);
    const takesRest = wanted.length === 1 || (open.length === 0 && whole !== rest);
    const value = label && !isNamed ? whole.trim() : values.join('');
    given.set(name, takesRest ? rest.slice(isNamed ? label.length + 1 : 0) : value);
    rest = takesRest ? '' : rest.slice(whole.length);
  }
  const missing = wanted.find(({ name, required }) => required && !given.has(name));
  if (!missing) return Object.fromEntries(given);
  const command = `/${commandName(server, prompt)}`;
  throw new PierError({
    code: 'invalid',
    message: `${command} needs its ${missing.name}.`,
    hint: `Write \`${command} ${usageOf(prompt)}\`.`,
  });
}
