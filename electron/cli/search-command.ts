import type { Command } from 'commander';
import { type Findings, type Found, MAX_FOUND, splitAtMarks, stillReading } from '../../shared/history.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, print, printJson, redraw } from './output.ts';

function printFound({ id, title, profile, updatedAt, snippet }: Found): void {
  print(`${title}\n  ${id}  ${profile || '(terminal)'}  ${new Date(updatedAt).toLocaleString()}\n  `);
  for (const [index, piece] of splitAtMarks(snippet).entries()) {
    // Written apart from the text, in which `print` spells out every escape.
    if (index > 0 && process.stdout.hasColors?.()) process.stdout.write(index % 2 ? '\x1b[1m' : '\x1b[22m');
    print(piece);
  }
  print('\n\n');
}

async function search(words: string[], { json }: { json?: boolean }): Promise<void> {
  const client = await connect();
  const onUpdate = ({ unread }: Findings): void => redraw(stillReading(unread));
  const found = await client.call('history.search', { query: words.join(' ') }, { onUpdate }).finally(() => redraw(''));
  if (json) return printJson(found.map((each) => ({ conversation: each.id, excerpt: each.snippet.text, ...each })));
  for (const each of found) printFound(each);
  if (found.length === 0) note('No conversation holds all of those words.');
  if (found.length === MAX_FOUND) note(`These are the first ${MAX_FOUND}. Add a word to narrow them down.`);
}

export function addSearchCommand(program: Command): void {
  program
    .command('search')
    .description('find the conversations that hold all of some words')
    .argument('<words...>', 'in any script; part of a word is enough')
    .addOption(jsonOption())
    .action(search);
}
