import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { messageOf, PierError } from '../../shared/problem.ts';
import { expandTilde } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { readPrompt } from './input.ts';
import { modelOption, timeoutOption } from './options.ts';
import { printJson } from './output.ts';
import { withReviews } from './review.ts';

/** Well past what the app accepts, so that it can name the limit, and so that a device is not read for ever. */
const MAX_READ_BYTES = 1_000_000;

interface Options {
  schema?: string;
  action?: string;
  model?: string;
  timeout?: number;
}

async function readSchema(path: string): Promise<string> {
  const refuse = (fault: string): never => {
    throw new PierError({
      code: 'invalid',
      message: `${path} ${fault}.`,
      hint: 'Name a JSON Schema’s file.',
      field: 'schema',
    });
  };
  const bytes = await buffer(createReadStream(expandTilde(path), { end: MAX_READ_BYTES })).catch((error) =>
    refuse(`cannot be read (${error.code})`),
  );
  const text = new TextDecoder().decode(bytes);
  try {
    return bytes.length > MAX_READ_BYTES ? text : JSON.stringify(JSON.parse(text));
  } catch (error) {
    return refuse(`is not JSON: ${messageOf(error)}`);
  }
}

async function task(profile: string, words: string[], options: Options, command: Command): Promise<void> {
  const { schema: path, action = '', model, timeout } = options;
  if (!path && !action) command.error('error: give --schema <file>, or --action <name>');
  const schema = path && (await readSchema(path));
  const [text, client] = await Promise.all([readPrompt(words), connect()]);
  const terms = { profile, model, timeout };
  const { value } = await withReviews(client, () =>
    schema
      ? client.call('tasks.run', { ...terms, schema, prompt: text })
      : client.call('tasks.runAction', { ...terms, action, input: text }),
  );
  printJson(value);
}

export function addTaskCommand(program: Command): void {
  program
    .command('task')
    .description('get a result that fits a JSON Schema, with no conversation')
    .argument('<profile>')
    .argument('[prompt...]', 'the prompt, or an action’s input; a first or last word - stands for standard input')
    .option('--schema <file>', 'the JSON Schema of the result')
    .addOption(new Option('--action <name>', 'run one of the profile’s saved actions').conflicts('schema'))
    .addOption(modelOption())
    .addOption(timeoutOption('task'))
    .option('--json', 'accepted, though the result is always JSON')
    .action(task);
}
